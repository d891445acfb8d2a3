// The kinds of value that options take, as CLI11 validators. Its own conversions would read 010 as eight, and
// round a real twice, so these also respell a value as one that it reads exactly.
//
// A validator's description lists its choices, as a|b|c. Help and the completions show those.
#pragma once

#include <CLI/CLI.hpp>

#include <span>

namespace meshgauge::cli {

// `expected` goes on from "is not".
CLI::Validator accepting(const std::string& expected, const std::function<bool(std::string& text)>& accepts,
                         const std::string& choices = "");

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most);
CLI::Validator non_negative_number();

// Leaves the name as it is.
CLI::Validator one_of(std::span<const std::string_view> names);

// `names` are in the order of the enumerators.
CLI::Validator enumerator_of(std::span<const std::string_view> names);

// An option with one value, which help shows as `placeholder`, or else as its choices. As with most tools, a
// later value overrides one from an alias.
CLI::Option* with_value(CLI::Option* option, const CLI::Validator& kind, const std::string& placeholder = "");

// An option for a vector. It takes one value each time, so that it never swallows the paths after it.
CLI::Option* repeatable(CLI::Option* option, const std::string& placeholder);

}  // namespace meshgauge::cli
