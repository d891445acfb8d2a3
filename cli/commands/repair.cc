#include "repair/repair.h"

#include <fmt/ranges.h>

#include "cli/writing_command.h"
#include "io/text.h"
#include "io/wording.h"
#include "io/write/mesh/original.h"
#include "report/inspection/inspection.h"

namespace meshgauge::cli {
namespace {

struct RepairCommandOptions {
  WritingOptions writing;
  RepairOptions repair;
  RemeshOptions remesh;

  bool remeshes() const { return remesh.cells > 0; }
};

void bind(CLI::App& parser, RepairCommandOptions& options) {
  options.writing.bind_output(parser);
  RepairOptions& repair = options.repair;
  parser.option_defaults()->group("Mending");
  const auto take_steps = [&repair](const std::vector<std::string>& names) {
    repair.steps.reset();
    for (const std::string& name : names) repair.steps.set(*enumerator_named<size_t>(kRepairStepNames, name));
  };
  CLI::Option* steps = repeatable(parser.add_option_function<std::vector<std::string>>(
                                      "--steps", take_steps,
                                      fmt::format("Take only these: {}", fmt::join(kRepairStepNames, ", "))),
                                  "A,B")
                           ->check(one_of(kRepairStepNames))
                           ->delimiter(',');
  CLI::Option* max_hole =
      with_value(parser.add_option("--max-hole", repair.max_hole, "Leave holes with more edges open"),
                 whole_number(0, UINT32_MAX), "EDGES");
  add_read_by(read_share, "a share such as 0.01 or 1%", parser, "--min-body", repair.min_body,
              "Drop bodies and cavities with less than this share of the volume", "SHARE");
  add_length(parser, "--gap", repair.gap,
             "Close seams up to this wide: a length, or a percentage of the diagonal. Default: 0.0001%, or "
             "what hairline cracks need");
  CLI::Option* remesh =
      with_value(
          parser.add_option("--remesh", options.remesh.cells,
                            "Draw the solid's surface anew instead, with N cells along the longest side"),
          whole_number(RemeshOptions::kFewestCells, RemeshOptions::kMostCells), "N")
          ->excludes(steps, max_hole);
  add_length(parser, "--offset", options.remesh.offset,
             "Thicken it on every side, by a length or a percentage of the diagonal")
      ->needs(remesh);
  options.writing.bind_inputs(parser);
}

Request request_with(const SolidOptions& solid) {
  Request request{.shape = {solid}};
  Use().add_to(request);
  return request;
}

bool is_closed_manifold(const Json& report) {
  const Json& topology = report.at("topology");
  return topology.at("watertight") == true && topology.at("manifold") == true &&
         topology.at("oriented") == true;
}

Json changes_json(const Changes& changes) {
  Json counts = Json::object();
  for (size_t step = 0; step < kRepairStepNames.size(); ++step)
    counts[kRepairStepNames.at(step)] = changes.by_step.at(step);
  counts["small_bodies"] = changes.small_bodies;
  return counts;
}

std::optional<Warning> warning_of_thin_walls(const Remeshed& result, const Figures& mesh) {
  if (!result.thin_share)
    return Warning{"work_limit", "too many triangles crowd together to look for thin walls"};
  if (*result.thin_share == 0) return std::nullopt;
  return Warning{
      "thin_walls",
      fmt::format("{} of the surface is on walls or sheets thinner than a cell of {}, as near {}. They may "
                  "have holes or be gone; take more cells, or a larger --offset",
                  percentage_text(*result.thin_share), mesh.length(result.cell),
                  mesh.place(result.thinnest_at))};
}

class RepairRun {
 public:
  RepairRun(const RepairCommandOptions& options, WritingTask& task)
      : options_(options), task_(task), repair_(options.repair) {
    repair_.for_floats = task.save.rounds_to_floats();
    repair_.for_welding = task.save.writer->format->welds_by_default;
  }

  Outcome run() {
    if (options_.remeshes() && task_.save.replaces_input) {
      refuse_to_replace(task_.input, {"its triangles, and all that is finer than a cell"});
    }
    load();
    options_.remeshes() ? save_remeshed() : save_mended();
    const Json after = measure_output();
    Json record = task_.record_of(report_);
    const std::vector<Finding> remaining = findings_of(Figures(after), {.was_repaired = true});
    record["changes"] = changes_json(changes_);
    record["gap"] = gap_;
    if (options_.remeshes()) {
      record["remesh"] = {
          {"cells", options_.remesh.cells}, {"cell", remeshed_.cell}, {"offset", remeshed_.offset}};
    }
    record["before"] = before_;
    record["after"] = after;
    record["remaining"] = findings_json(remaining);
    Outcome outcome = outcome_of(record, is_closed_manifold(after) ? Status::kFine : Status::kDiffers);
    if (outcome.status != Status::kFine || output_is_terminal())
      outcome.message += summary(record, remaining, outcome.status);
    return outcome;
  }

 private:
  void load() {
    const Request request = request_with({repair_.gap.value_or(SolidOptions().gap)});
    task_.with_surface(
        request.sections.needs() | (options_.remeshes() ? needs::kReuse : 0), [&](SurfaceHandle& surface) {
          if (surface.triangle_count() == 0)
            throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so there is no surface to repair");
          report_ = surface.measure(request, task_.timeline);
          mesh_ = task_.download(surface);
          if (!options_.remeshes()) return;
          remeshed_ = surface.remesh(
              {options_.remesh.cells, options_.remesh.offset, request.shape.solid, repair_.for_floats},
              task_.timeline);
          task_.timeline.lap("remesh");
        });
    before_ = report_json(report_);
    gap_ = number_at(before_, "/solid/gap");
  }

  void save_mended() {
    if (const auto rounding = repair_.for_floats ? judge_rounding(mesh_) : std::nullopt) {
      if (task_.save.replaces_input) refuse_to_replace(task_.input, {"its precision"});
      report_.warnings.push_back(*rounding);
    }
    Repaired repaired = repair(std::move(mesh_), repair_, task_.threads);
    task_.timeline.lap("repair");
    changes_ = repaired.changes;
    gap_ = repaired.gap;
    warn_of_retreat(repaired.retreat);
    const WritingOptions& writing = options_.writing;
    const bool is_as_it_was = changes_ == Changes() && !task_.load.units.may_move_vertices() &&
                              !writing.as_text && !writing.triangulates;
    if (!is_as_it_was || !task_.save.replaces_input) task_.write(std::move(repaired.mesh), report_);
  }

  void warn_of_retreat(double retreat) {
    const Figures mesh(before_);
    if (retreat < 1e-4 * length(mesh.size()) ||
        std::ranges::count(report_.warnings, "precision_lost", &Warning::code) > 0)
      return;
    report_.warnings.push_back(
        {"precision_lost",
         fmt::format(
             "parting bodies moved vertices by up to {}, since the output's numbers are that coarse there",
             mesh.length(retreat))});
  }

  void save_remeshed() {
    HostMesh& mesh = remeshed_.mesh;
    if (mesh.triangles.empty()) {
      throw Error(ErrorCode::kEmpty, fmt::format("nothing of it is as thick as a cell of {}; take more "
                                                 "cells, or give sheets a body with --offset",
                                                 Figures(before_).length(remeshed_.cell)));
    }
    if (const auto warning = warning_of_thin_walls(remeshed_, Figures(before_)))
      report_.warnings.push_back(*warning);
    const Contents gone = OutgoingMesh(mesh_, Faces::kTriangles).contents() &
                          ~(content::kUnit | content::kPolygons | content::kUnusedVertices);
    mesh.info = {.faces = mesh.triangles.size(), .unit = mesh_.info.unit, .unread = mesh_.info.unread};
    mesh_ = {};
    if (repair_.min_body) {
      repair_.steps = 1U << static_cast<unsigned>(RepairStep::kUnused);
      Repaired pruned = repair(std::move(mesh), repair_, task_.threads);
      std::tie(mesh, changes_) = std::tuple(std::move(pruned.mesh), pruned.changes);
    }
    // It was drawn so that rounding does it no harm.
    for (Vec3& position : mesh.positions)
      position = repair_.for_floats ? rounded_to_floats(position) : position;
    task_.write(std::move(mesh), report_, gone);
  }

  // The file itself, so that the record says what any reader will find.
  Json measure_output() {
    const Format& format = *task_.save.writer->format;
    const UnitOptions& units = task_.load.units;
    LoadOptions load{.format = &format};
    if (!format.unit && !format.states_unit) load.units.unit = units.to ? units.to : units.unit;
    Json after = report_json(task_.engine.measure(task_.output, load, request_with({}), task_.threads));
    task_.timeline.lap("verify");
    return after;
  }

  std::string summary(const Json& record, std::span<const Finding> remaining, Status status) const {
    std::vector<std::string> done;
    for (const auto& [step, count] : record["changes"].items()) {
      if (count > 0) done.push_back(fmt::format("{} {}", step, count.dump()));
    }
    if (options_.remeshes()) done.insert(done.begin(), "remeshed");
    std::string text =
        fmt::format("{}: {}a closed, oriented manifold; {}\n", printable(task_.output),
                    status == Status::kFine ? "" : "NOT ",
                    done.empty() ? "nothing was changed" : fmt::format("changes: {}", fmt::join(done, ", ")));
    for (const Finding& finding : remaining)
      text += fmt::format("  {}. Try: {}\n", finding.message, finding.command());
    return text;
  }

  const RepairCommandOptions& options_;
  WritingTask& task_;
  RepairOptions repair_;
  Report report_;
  Json before_;
  HostMesh mesh_;
  Remeshed remeshed_;
  Changes changes_;
  double gap_ = 0;
};

Status status_of_earlier(Engine& engine, const std::string& output, unsigned threads) {
  const Report report = engine.measure(output, {}, {Sections::none().add("topology")}, threads);
  return is_closed_manifold(report_json(report)) ? Status::kFine : Status::kDiffers;
}

Status run(const RepairCommandOptions& options) {
  write_meshes(options.writing, {.needs = request_with({}).sections.needs(),
                                 .keeps_format = true,
                                 .work = [&](WritingTask& task) { return RepairRun(options, task).run(); },
                                 .status_of_earlier = status_of_earlier});
}

}  // namespace

constexpr Command kRepairCommand{.name = "repair",
                                 .arguments = "[OPTIONS] PATH... -o OUT",
                                 .summary = "Mend meshes, and write them",
                                 .guesses = "fix mend heal clean remesh fill",
                                 .note = "It exits with 1 if a result isn't a closed, oriented manifold.",
                                 .examples = R"(
  meshgauge repair part.stl -o mended.stl
  meshgauge repair part.stl -o solid.stl --remesh 256
  meshgauge repair leaves.glb -o solid.3mf --remesh 400 --offset 0.5%
  meshgauge repair parts/ -o mended/ --resume > records.jsonl)",
                                 .declare = declare_with<RepairCommandOptions, bind, run>};

}  // namespace meshgauge::cli
