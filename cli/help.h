// The words that belong to no command, and the layout of --help.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/command.h"

namespace meshgauge::cli {

std::string introduction();

inline constexpr std::string_view kGeneralUsage = R"(meshgauge COMMAND [OPTIONS] [ARGUMENTS]
       meshgauge COMMAND --help
       meshgauge --version)";

inline constexpr std::string_view kGeneralExamples = R"(
  meshgauge inspect part.stl
  meshgauge stats part.obj
  meshgauge stats models/ -o stats.jsonl --resume
  meshgauge check part.stl --for print
  meshgauge diff before.obj after.obj --max-distance 0.1%)";

inline constexpr std::string_view kExitStatuses = R"(
  0  Fine
  1  A check failed, the meshes differ, or a repair left flaws
  2  Bad usage, an unreadable input or a device fault)";

std::string usage_of(const Command& command);

std::string overview_text();

// `parser` holds the command's options.
std::string help_text(const Command& command, CLI::App& parser);

}  // namespace meshgauge::cli
