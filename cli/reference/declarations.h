// What the commands declare, as the manuals and the completions need it.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace meshgauge::cli {

struct DeclaredOption {
  std::string group;
  std::vector<std::string> names;  // With their dashes, or one in capitals for an argument.
  std::string placeholder;
  std::string description;
  std::vector<std::string> choices;

  bool is_argument() const { return !names[0].starts_with('-'); }
  std::string spelling() const;  // Such as "-o, --output FILE".
  bool operator==(const DeclaredOption&) const = default;
};

// Its arguments, and then its options in the order of their declaration. --help is not among them.
std::vector<DeclaredOption> options_of(const Command& command);

std::string man_page();
std::string markdown_reference();
std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();

}  // namespace meshgauge::cli
