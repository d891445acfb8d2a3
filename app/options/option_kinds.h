// The kinds of value that options take, as CLI11 validators. Its own conversions would read 010 as eight, and
// round a real twice, so these also respell a value as one that it reads exactly.
//
// A validator's description lists its choices, as a|b|c. Help and the completions show those.
#pragma once

#include <CLI/CLI.hpp>

#include <span>

#include "app/backends/option_text.h"

namespace meshgauge {

// `expected` goes on from "is not".
CLI::Validator accepting(const std::string& expected, const std::function<bool(std::string& text)>& accepts,
                         const std::string& choices = "");

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most);
CLI::Validator non_negative_number();
CLI::Validator positive_number();

// Leaves the name as it is.
CLI::Validator one_of(std::span<const std::string_view> names);

// `names` are in the order of the enumerators.
CLI::Validator enumerator_of(std::span<const std::string_view> names);

// An option with one value, which help shows as `placeholder`, or else as its choices. As with most tools, a
// later value overrides one from an alias.
CLI::Option* with_value(CLI::Option* option, const CLI::Validator& kind, const std::string& placeholder = "");

// An option whose value `read` makes of its text. It gives nothing for a text that is not as `expected`.
template <class Target, class Value>
CLI::Option* add_read_by(std::optional<Value> (*read)(std::string_view), const std::string& expected,
                         CLI::App& parser, const std::string& name, Target& target, const std::string& help,
                         const std::string& placeholder) {
  const auto take = [read, &target](const std::string& text) {
    const Value value = read(text).value();
    target = value;
  };
  return with_value(parser.add_option_function<std::string>(name, take, help),
                    accepting(expected, [read](const std::string& text) { return read(text).has_value(); }),
                    placeholder);
}

template <class Target>
CLI::Option* add_length(CLI::App& parser, const std::string& name, Target& target, const std::string& help) {
  return add_read_by(read_length, "a length or a percentage", parser, name, target, help, "D");
}

// Where an option would do nothing, it would seem to have had an effect. The parser need not have it.
void refuse_unless(bool applies, const CLI::App& parser, const std::string& option, std::string_view to_what);

// An option for a vector. It takes one value each time, so that it never swallows the paths after it.
CLI::Option* repeatable(CLI::Option* option, const std::string& placeholder);

}  // namespace meshgauge
