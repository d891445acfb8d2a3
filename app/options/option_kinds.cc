#include "app/options/option_kinds.h"

#include <fmt/ranges.h>

#include "app/backends/option_text.h"
#include "io/text.h"

namespace meshgauge {
namespace {

CLI::Validator real_number(const std::string& expected, std::optional<double> (*read)(std::string_view)) {
  return accepting(expected, [read](std::string& text) {
    const std::optional<double> value = read(text);
    if (value) text = fmt::format("{:a}", *value);
    return value.has_value();
  });
}

}  // namespace

CLI::Validator accepting(const std::string& expected, const std::function<bool(std::string&)>& accepts,
                         const std::string& choices) {
  return {[=](std::string& text) {
            return accepts(text) ? "" : fmt::format("{} is not {}", quote(text), expected);
          },
          choices};
}

CLI::Validator whole_number(uint64_t least, uint64_t most) {
  return accepting(fmt::format("a whole number from {} to {}", least, most), [=](std::string& text) {
    const std::optional<uint64_t> value = read_whole_number(text);
    if (!value || *value < least || *value > most) return false;
    text = fmt::to_string(*value);
    return true;
  });
}

CLI::Validator non_negative_number() { return real_number("a number from 0 up", read_non_negative); }
CLI::Validator positive_number() { return real_number("a number above 0", read_positive); }

CLI::Validator one_of(std::span<const std::string_view> names) {
  const std::string choices = fmt::to_string(fmt::join(names, "|"));
  return accepting(
      "one of " + choices, [names](const std::string& text) { return std::ranges::count(names, text) > 0; },
      choices);
}

CLI::Validator enumerator_of(std::span<const std::string_view> names) {
  const CLI::Validator name = one_of(names);
  return {[name, names](std::string& text) {
            std::string refusal = name(text);
            if (refusal.empty()) text = fmt::to_string(*enumerator_named<size_t>(names, text));
            return refusal;
          },
          name.get_description()};
}

CLI::Option* with_value(CLI::Option* option, const CLI::Validator& kind, const std::string& placeholder) {
  // Index 0 is the value that counts. The ones that it overrides go unread.
  return option->transform(kind.application_index(0))
      ->take_last()
      ->option_text(placeholder.empty() ? kind.get_description() : placeholder);
}

void refuse_unless(bool applies, const CLI::App& parser, const std::string& option,
                   std::string_view to_what) {
  const CLI::Option* given = parser.get_option_no_throw(option);
  if (!applies && given != nullptr && given->count() > 0)
    throw Error(ErrorCode::kUsage, option + " applies only to " + std::string(to_what));
}

CLI::Option* repeatable(CLI::Option* option, const std::string& placeholder) {
  return option->description(option->get_description() + " (repeatable)")
      ->option_text(placeholder)
      ->allow_extra_args(false);
}

}  // namespace meshgauge
