#include <fmt/ranges.h>

#include "cli/reference/declarations.h"

namespace meshgauge::cli {
namespace {

std::string first_words() {
  std::string words;
  for (const Command* command : all_commands()) words += fmt::format("{} ", command->name);
  return words + "--help --version";
}

std::vector<DeclaredOption> completable_options_of(const Command& command) {
  std::vector<DeclaredOption> options = options_of(command);
  std::erase_if(options, std::mem_fn(&DeclaredOption::is_argument));
  options.insert(options.begin(), {.names = {"--help"}});
  return options;
}

// They are matched against "COMMAND PREVIOUS_WORD FIRST_LETTER", in bash and zsh alike.
std::string shell_cases() {
  std::string cases;
  for (const Command* command : all_commands()) {
    std::vector<std::string> names;
    for (const DeclaredOption& option : completable_options_of(*command)) {
      for (const std::string& name : option.names) {
        names.push_back(name);
        if (option.choices.empty()) continue;
        cases += fmt::format("    '{} {} '*) offers='{}' ;;\n", command->name, name,
                             fmt::join(option.choices, " "));
      }
    }
    cases += fmt::format("    '{} '*' -') offers='{}' ;;\n", command->name, fmt::join(names, " "));
  }
  return cases;
}

}  // namespace

std::string bash_completions() {
  return fmt::format(R"sh(_meshgauge() {{
  local offers=
  case "${{COMP_WORDS[1]}} $3 ${{2:0:1}}" in
{}  esac
  ((COMP_CWORD > 1)) || offers='{}'
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$2")
}}
complete -o default -F _meshgauge meshgauge
)sh",
                     shell_cases(), first_words());
}

std::string zsh_completions() {
  return fmt::format(R"sh(#compdef meshgauge
local offers=
case "$words[2] $words[CURRENT-1] $PREFIX[1]" in
{}esac
((CURRENT > 2)) || offers='{}'
if [[ -n $offers ]]; then compadd -- $=offers; else _files; fi
)sh",
                     shell_cases(), first_words());
}

std::string fish_completions() {
  std::string text =
      fmt::format("complete -c meshgauge -n __fish_use_subcommand -f -a '{}'\n", first_words());
  for (const Command* command : all_commands()) {
    for (const DeclaredOption& option : completable_options_of(*command)) {
      const std::string values =
          option.choices.empty() ? "" : fmt::format(" -x -a '{}'", fmt::join(option.choices, " "));
      for (const std::string& name : option.names) {
        text += fmt::format("complete -c meshgauge -n '__fish_seen_subcommand_from {}' {} {}{}\n",
                            command->name, name.starts_with("--") ? "-l" : "-s",
                            name.substr(name.find_first_not_of('-')), values);
      }
    }
  }
  return text;
}

}  // namespace meshgauge::cli
