#include "cli/help.h"

#include <array>
#include <format>
#include <sstream>

namespace meshgauge::cli {
namespace {

constexpr std::string_view kIntroduction =
    R"(meshgauge measures meshes (OBJ, STL, PLY, OFF, glTF), with the same result on
the CPU and the GPU.

Usage: meshgauge COMMAND [OPTIONS] [ARGUMENTS]
       meshgauge COMMAND --help
       meshgauge --version

Commands:
)";

constexpr std::string_view kOverviewFooter = R"(
Examples:
  meshgauge stats part.obj
  meshgauge stats models/ -o stats.jsonl --resume
  meshgauge check part.stl --expect 'topology.watertight==true'
  meshgauge diff before.obj after.obj --max-distance 0.1%

Exit status:
  0  Fine
  1  A check failed, or the meshes differ
  2  Bad usage, an unreadable input or a device fault
)";

constexpr auto kCommands = std::to_array<CommandHelp>({
    {"stats", "[OPTIONS] PATH...", "Measure meshes: one report for each", R"(
Examples:
  meshgauge stats part.obj
  meshgauge stats part.stl --only area,volume --device cpu
  meshgauge stats scene.glb --by material --percentiles
  meshgauge stats models/ --where 'topology.watertight==false' --format table
  meshgauge stats models/ -o stats.jsonl --resume
  find . -name '*.ply' -print0 | meshgauge stats --files-from - -0 -o stats.csv
)"},
    {"check", "[OPTIONS] PATH...", "Hold meshes against rules or a baseline", R"(
Examples:
  meshgauge check part.stl --expect 'topology.watertight==true'
  meshgauge check models/ --baseline golden.jsonl --update
  meshgauge check models/ --baseline golden.jsonl --tolerance area=1e-6
)"},
    {"diff", "[OPTIONS] A B", "Find how far two surfaces are apart", R"(
A length D is a number, or a percentage of the diagonal of A's surface: 0.1%.

Examples:
  meshgauge diff before.obj after.obj
  meshgauge diff scan.ply decimated.glb --max-distance 0.1% --heatmap where.ply
)"},
    {"normals", "[OPTIONS] IN -o OUT", "Compute normals and write them", R"(
Examples:
  meshgauge normals part.obj -o part.obj --weight angle
  meshgauge normals part.stl --per triangle -o normals.npy
)"},
    {"export", "[OPTIONS] IN --field F -o OUT", "Write values for each triangle or vertex", R"(
Fields:
  triangle.area  triangle.normal  triangle.indices  triangle.face
  triangle.aspect_ratio  triangle.component  triangle.defects
  triangle.probability
  vertex.position  vertex.normal  vertex.area  vertex.curvature  vertex.defects

Examples:
  meshgauge export part.stl --field triangle.defects -o defects.ply
  meshgauge export part.obj --field vertex.position,vertex.curvature -o out.csv
)"},
    {"sample", "[OPTIONS] IN -n N -o OUT", "Write random points on the surface", R"(
The columns are x y z nx ny nz triangle pdf, with the pdf per unit area.

Examples:
  meshgauge sample part.obj -n 100000 --seed 7 -o points.npy
  meshgauge sample room.obj -n 4096 --weight emission -o lights.csv
)"},
    {"report", "STATS -o OUT.html", "Write one HTML page about a whole collection", R"(
Examples:
  meshgauge report stats.jsonl -o report.html
  cat stats-*.jsonl | meshgauge report - -o report.html
)"},
    {"devices", "", "List the back ends and GPUs found, as JSON", ""},
    {"schema", "", "Print the JSON Schema of the report", ""},
});

// A name, and beside or under it a text that is wrapped to a narrow terminal.
std::string entry(std::string_view name, const std::string& text, size_t column) {
  constexpr size_t kWidth = 79;
  std::string done;
  std::string line = std::format("  {} ", name);
  std::istringstream words(text);
  bool is_fresh = true;
  for (std::string word; words >> word; is_fresh = false) {
    if (is_fresh ? line.size() > column : line.size() + 1 + word.size() > kWidth) {
      done.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
      line.clear();
    }
    line.resize(std::max(line.size(), column), ' ');
    line.append(" ").append(word);
  }
  return done + line + '\n';
}

}  // namespace

std::span<const CommandHelp> command_helps() { return kCommands; }

std::string overview_text() {
  std::string text(kIntroduction);
  for (const CommandHelp& command : kCommands) text += entry(command.name, std::string(command.summary), 10);
  return text.append(kOverviewFooter);
}

std::string help_text(const CommandHelp& command, std::span<const OptionHelp> options) {
  std::string text = std::format("{}\n\nUsage: meshgauge {}{}{}\n", command.summary, command.name,
                                 command.arguments.empty() ? "" : " ", command.arguments);
  std::string_view group;
  for (const OptionHelp& option : options) {
    if (option.group != group) text += std::format("\n{}:\n", group = option.group);
    text += entry(option.spelling, option.text, 26);
  }
  return text.append(command.footer);
}

}  // namespace meshgauge::cli
