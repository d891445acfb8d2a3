#include "cli/reference/declarations.h"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

namespace meshgauge::cli {
namespace {

// CLI11 joins an option's type and its validator's description with a colon. A choice such as gpu:N is a
// pattern.
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (type.find('|') == std::string::npos) return {};
  std::vector<std::string> choices = CLI::detail::split(type.substr(type.find(':') + 1), '|');
  std::erase_if(choices, [](const std::string& choice) { return choice.find(':') != std::string::npos; });
  return choices;
}

DeclaredOption declaration_of(const CLI::Option& option) {
  if (option.get_positional()) return {"Arguments", {option.get_name(true)}, "", option.get_description()};
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  return {option.get_group(), names, option.get_option_text(), option.get_description(), choices_of(option)};
}

}  // namespace

std::string DeclaredOption::spelling() const {
  return fmt::format("{}{}{}", fmt::join(names, ", "), placeholder.empty() ? "" : " ", placeholder);
}

std::vector<DeclaredOption> options_of(const Command& command) {
  CLI::App parser;
  parser.set_help_flag();
  const Runner owner_of_the_values = declare_options(command, parser);
  std::vector<DeclaredOption> options;
  for (const CLI::Option* option : parser.get_options()) options.push_back(declaration_of(*option));
  std::ranges::stable_partition(options, &DeclaredOption::is_argument);
  return options;
}

}  // namespace meshgauge::cli
