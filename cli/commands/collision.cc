#include "app/operations/collision.h"

#include <fmt/format.h>

#include <filesystem>

#include "cli/writing_command.h"
#include "io/write/original.h"

namespace meshgauge::cli {
namespace {

struct CollisionOptions {
  WritingOptions writing;
  CollisionRequest request;
  bool splits = false;
};

void bind(CLI::App& parser, CollisionOptions& options) {
  options.writing.bind_output(parser);
  options.request.bind(parser);
  parser.add_flag("--split", options.splits,
                  "Write a file for each part, as MuJoCo needs: OUT-part1 and so on");
  options.writing.bind_inputs(parser);
}

// They aren't removed, since a model may still name them.
void warn_of_stale_parts(const std::string& output, uint64_t parts, Report& report) {
  const std::string next = path_with_suffix(output, fmt::format("part{}", parts + 1));
  if (std::error_code ignored; !std::filesystem::exists(next, ignored)) return;
  report.warnings.push_back(
      {"stale_parts",
       fmt::format("the parts from number {} on are left from an earlier run, and don't belong to this one",
                   parts + 1)});
}

Outcome enclose(WritingTask& task, const CollisionOptions& options) {
  if (task.replaces_input) refuse_to_replace(task.input, {"its triangles"});
  Report report;
  Collision collision;
  task.with_surface([&](SurfaceHandle& surface) {
    report = surface.measure({Sections::none().add("counts")}, task.timeline);
    collision = enclose_surface(surface, options.request, task.timeline);
  });
  std::ranges::copy(collision.warnings, std::back_inserter(report.warnings));
  if (options.splits) {
    warn_of_stale_parts(task.output, collision.parts, report);
    task.write_parts({std::move(collision.mesh), SplitBy::kObject, true, task.output}, report);
  } else {
    if (collision.parts == 1) merge_objects(collision.mesh);
    task.write(std::move(collision.mesh), report);
  }
  Json record = task.record_of(std::move(report));
  record.update(facts_json(collision));
  return outcome_of(record);
}

Status run(const CollisionOptions& options) {
  const CLI::App& given = *options.writing.given;
  for (const char* option : {"--max-distance", "--max-parts"})
    refuse_unless(options.request.shape == CollisionShape::kParts, given, option, "--shape parts");
  write_meshes(options.writing, {.needs = kCollisionNeeds,
                                 .splits_output = options.splits,
                                 .usual_extension = "obj",
                                 .work = [&](WritingTask& task) { return enclose(task, options); }});
}

}  // namespace

constexpr Command kCollisionCommand{
    .name = "collision",
    .arguments = "[OPTIONS] PATH... -o OUT",
    .summary = "Write convex shapes that hold a mesh, for a simulator",
    .guesses = "convex decompose decomposition vhacd coacd hull",
    .note = "The parts always hold the solid and its sheets, also of an open mesh.",
    .examples = R"(
  meshgauge collision mug.glb -o mug.obj
  meshgauge collision mug.glb -o mug.stl --split --max-distance 1%
  meshgauge collision props/ -o hulls/ --shape hull)",
    .declare = declare_with<CollisionOptions, bind, run>};

}  // namespace meshgauge::cli
