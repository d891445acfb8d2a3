// The words of --help, and their layout. The manual and the completions are made from it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace meshgauge::cli {

struct CommandHelp {
  std::string_view name;
  std::string_view arguments;
  std::string_view summary;
  std::string_view footer;
};

std::span<const CommandHelp> command_helps();

struct OptionHelp {
  std::string group;
  std::string spelling;  // Such as "-o, --output FILE".
  std::string text;
};

std::string overview_text();

// The options of one group must follow each other.
std::string help_text(const CommandHelp& command, std::span<const OptionHelp> options);

}  // namespace meshgauge::cli
