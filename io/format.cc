#include "io/format.h"

#include <algorithm>
#include <filesystem>

#include "core/list_macros.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr std::array kFormats{MG_EACH_FORMAT(MG_ADDRESS_OF)};

template <class Matches>
const Format* find_format(const Matches& matches) {
  const auto* found = std::ranges::find_if(kFormats, matches);
  return found == kFormats.end() ? nullptr : *found;
}

const Format* if_available(const Format* format) {
  return format == nullptr || format->is_available == nullptr || format->is_available() ? format : nullptr;
}

}  // namespace

std::span<const Format* const> all_formats() { return kFormats; }

std::span<const std::string_view> format_names() {
  static const auto names = [] {
    std::array<std::string_view, kFormats.size()> each;
    std::ranges::transform(kFormats, each.begin(), &Format::name);
    return each;
  }();
  return names;
}

const Format* format_named(std::string_view name) {
  return find_format([&](const Format* format) { return format->name == name; });
}

const Format* format_of_content(std::string_view head) {
  return if_available(find_format(
      [&](const Format* format) { return format->recognises != nullptr && format->recognises(head); }));
}

const Format* format_of_name(std::string_view path) {
  // This runs several times for each file of a collection, and a string so short needs no memory of its own.
  constexpr size_t kLongestEnding = 15;
  const std::string name = plain_name(path.substr(path.size() - std::min(path.size(), kLongestEnding)));
  return if_available(
      find_format([&](const Format* format) { return has_extension(name, format->extensions); }));
}

bool is_searched_name(std::string_view path) {
  const Format* format = format_of_name(path);
  return format != nullptr && format->is_searched_for;
}

std::string plain_name(std::string_view path) {
  std::string name = lower_case(path);
  for (const std::string_view wrapper : {".gz", ".zst", ".zstd", ".xz", ".bz2"}) {
    if (name.ends_with(wrapper)) name.resize(name.size() - wrapper.size());
  }
  return name;
}

std::string without_extension(const std::string& path) {
  return std::filesystem::path(path.substr(0, plain_name(path).size())).replace_extension();
}

bool has_extension(std::string_view plain_name, std::string_view extensions) {
  const size_t dot = plain_name.rfind('.');
  return dot != std::string_view::npos && plain_name.find(' ', dot) == std::string_view::npos &&
         extensions.find(std::string(plain_name.substr(dot)) + ' ') != std::string_view::npos;
}

}  // namespace meshgauge
