// The commands. Each is a file in cli/commands/. Help, the manual, the completions and docs/options.md all
// come from what it declares.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "cli/console.h"

namespace CLI {
class App;
}

namespace meshgauge::cli {

using Runner = std::function<Status()>;

struct Command {
  std::string_view name;
  std::string_view arguments;  // As the usage line shows them.
  std::string_view summary;
  std::string_view guesses;  // What else people might call it, with spaces between.
  std::string_view note;
  std::string_view examples;  // Each on a line of its own, after a first line end.

  // Adds its options to the parser, and returns what runs it once they are read.
  Runner (*declare)(CLI::App& parser);
};

#define MG_EACH_COMMAND(ROW) \
  ROW(kInspectCommand)       \
  ROW(kStatsCommand)         \
  ROW(kCheckCommand)         \
  ROW(kDiffCommand)          \
  ROW(kDuplicatesCommand)    \
  ROW(kRenderCommand)        \
  ROW(kRepairCommand)        \
  ROW(kSimplifyCommand)      \
  ROW(kCollisionCommand)     \
  ROW(kRobotCommand)         \
  ROW(kConvertCommand)       \
  ROW(kNormalsCommand)       \
  ROW(kExportCommand)        \
  ROW(kSampleCommand)        \
  ROW(kQueryCommand)         \
  ROW(kGridCommand)          \
  ROW(kReportCommand)        \
  ROW(kDevicesCommand)       \
  ROW(kSchemaCommand)

#define MG_DECLARE_COMMAND(row) extern const Command row;
MG_EACH_COMMAND(MG_DECLARE_COMMAND)
#undef MG_DECLARE_COMMAND

std::span<const Command* const> all_commands();

Runner declare_options(const Command& command, CLI::App& parser);

// A Command's `declare`, for options that `bind` binds to a parser and `run` then gets.
template <class Options, void (*bind)(CLI::App&, Options&), Status (*run)(const Options&)>
Runner declare_with(CLI::App& parser) {
  const auto options = std::make_shared<Options>();
  bind(parser, *options);
  return [options] { return run(*options); };
}

// Parses the arguments and runs the command that they name.
Status run_command_line(int argc, const char* const* argv);

}  // namespace meshgauge::cli
