#include "app/operations/simplify.h"

#include <fmt/format.h>

#include "cli/writing_command.h"
#include "io/dependencies.h"
#include "io/write/original.h"

namespace meshgauge::cli {
namespace {

struct SimplifyOptions {
  WritingOptions writing;
  SimplifyRequest request;
  uint32_t levels = 0;
};

void bind(CLI::App& parser, SimplifyOptions& options) {
  options.writing.bind_output(parser);
  options.request.bind(parser);
  with_value(
      parser.add_option("--levels", options.levels,
                        "Also write OUT-lod1 and so on, each with half the triangles of the one before"),
      whole_number(1, 30), "N");
  options.writing.bind_inputs(parser);
}

struct Level {
  std::string path;
  SimplifyGoal goal;
  SimplifiedMesh result;
};

// The first is the output itself. Each is made from the input, so that its bound is a direct one.
std::vector<Level> make_levels(SurfaceHandle& surface, const HostMesh& original,
                               const SimplifyOptions& options, WritingTask& task) {
  std::vector<Level> levels;
  SimplifyGoal goal = options.request.goal_for(original);
  if (!goal.max_distance && goal.triangles == 0) goal.triangles = original.triangles.size();
  for (uint32_t number = 0; number <= options.levels; ++number) {
    const std::string path =
        number == 0 ? task.output : path_with_suffix(task.output, fmt::format("lod{}", number));
    if (number > 0) task.check_further_output(path, true);
    levels.push_back(
        {path, goal, simplify_surface(surface, original, goal, task.input, &task.save, task.timeline)});
    goal = {.triangles = greater<uint64_t>(levels.back().result.mesh.triangles.size() / 2, 1)};
  }
  return levels;
}

Outcome simplify(WritingTask& task, const SimplifyOptions& options) {
  if (task.replaces_input) refuse_to_replace(task.input, {"its triangles"});
  Report report;
  HostMesh original;
  std::vector<Level> levels;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    original = download_to_write(surface, task.input.format, task.timeline);
    levels = make_levels(surface, original, options, task);
  });
  Json facts = facts_json(original, levels[0].result);
  const Status status =
      warning_of_shortfall(levels[0].goal, levels[0].result) ? Status::kDiffers : Status::kFine;
  task.save.is_as_read = true;
  for (Level& level : levels) {
    const std::optional<Warning> shortfall = warning_of_shortfall(level.goal, level.result);
    if (shortfall && std::ranges::count(report.warnings, shortfall->code, &Warning::code) == 0)
      report.warnings.push_back(*shortfall);
    const bool is_first = &level == levels.data();
    if (!is_first) {
      facts["levels"]
          .emplace_back(path_json(level.path))
          .update({{"triangles", level.result.mesh.triangles.size()},
                   {"max_distance", level.result.max_distance}});
    }
    task.output = level.path;
    task.save.edits = std::move(level.result.edits);
    Report repeated{.warnings = task.load.strict ? report.warnings : std::vector<Warning>()};
    task.stage(std::move(level.result.mesh), is_first ? report : repeated);
  }
  task.commit();
  for (const Level& level : levels) task.input.dependencies->note_output(level.path);
  Json record = task.record_of(std::move(report));
  record.update(facts);
  return outcome_of(record, status);
}

Status run(const SimplifyOptions& options) {
  if (!options.request.max_distance && !options.request.triangles && options.levels == 0)
    throw Error(ErrorCode::kUsage, "give --max-distance, --triangles or both, such as --max-distance 0.1%");
  write_meshes(options.writing, {.needs = needs::kSimplifying | needs::kAllChannels,
                                 .allows_multi_mesh = true,
                                 .keeps_format = true,
                                 .work = [&](WritingTask& task) { return simplify(task, options); }});
}

}  // namespace

constexpr Command kSimplifyCommand{.name = "simplify",
                                   .arguments = "[OPTIONS] PATH... -o OUT",
                                   .summary = "Write fewer triangles, within a guaranteed distance",
                                   .guesses = "decimate reduce lod optimize",
                                   .note =
                                       "It stops at whichever limit binds first, and exits with 1 if "
                                       "--triangles\nalone was given and can't be reached.",
                                   .examples = R"(
  meshgauge simplify scan.ply -o small.ply --max-distance 0.1%
  meshgauge simplify link.stl -o mujoco.stl --triangles 200000
  meshgauge simplify hero.gltf -o hero.glb --triangles 50% --levels 3)",
                                   .declare = declare_with<SimplifyOptions, bind, run>};

}  // namespace meshgauge::cli
