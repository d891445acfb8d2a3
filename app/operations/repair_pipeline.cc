#include "app/operations/repair_pipeline.h"

#include <fmt/ranges.h>

#include "algorithms/measure/sections/solid.h"
#include "app/backends/tasks/remesh.h"
#include "app/operations/save.h"
#include "core/geometry/floats.h"
#include "io/text.h"
#include "report/inspection/findings.h"

namespace meshgauge {
namespace {

Json changes_json(const Changes& changes) {
  Json counts = Json::object();
  for (size_t step = 0; step < kRepairStepNames.size(); ++step)
    counts[kRepairStepNames.at(step)] = changes.by_step.at(step);
  counts["small_bodies"] = changes.small_bodies;
  return counts;
}

std::optional<Warning> warning_of_thin_walls(const Remeshed& result, const ReportView& mesh) {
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

}  // namespace

void RepairPipelineOptions::bind(CLI::App& parser) {
  parser.option_defaults()->group("Repairing");
  const auto take_steps = [this](const std::vector<std::string>& names) {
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
  CLI::Option* cells =
      with_value(parser.add_option("--remesh", remesh.cells,
                                   "Remesh the solid's surface instead, with N cells along the longest side"),
                 whole_number(RemeshOptions::kMinCells, RemeshOptions::kMaxCells), "N")
          ->excludes(steps, max_hole);
  add_length(parser, "--offset", remesh.offset,
             "Thicken it on every side, by a length or a percentage of the diagonal")
      ->needs(cells);
}

void RepairPipelineOptions::suit(const SaveOptions& save) {
  writer = save.writer;
  repair.for_floats = remesh.for_floats = save.rounds_to_floats();
  repair.for_welding = save.writer->format->welds_by_default;
}

Request request_for_findings(const SolidOptions& solid) {
  Request request{.shape = {solid}};
  IntendedUse().add_to(request);
  return request;
}

void RepairPipeline::take_from(SurfaceHandle& surface, const Format* format, Timeline& timeline) {
  if (surface.triangle_count() == 0)
    throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so there is no surface to repair");
  options_.remesh.solid = {options_.repair.gap.value_or(SolidOptions().gap)};
  report = surface.measure(request_for_findings(options_.remesh.solid), timeline);
  before_ = report_json(report);
  gap_ = report.find<SolidSection>()->gap;
  mesh_ = download_to_write(surface, format, timeline);
  if (options_.writer != nullptr) origin_ = options_.writer->origin_for(mesh_);
  if (!options_.remeshes()) return;
  // From an origin of its own, floats are far finer than a cell.
  if (origin_ != Vec3{}) options_.remesh.for_floats = options_.repair.for_floats = false;
  remeshed_ = surface.run(RemeshTask{options_.remesh}, timeline);
  timeline.lap("remesh");
}

HostMesh RepairPipeline::finish(unsigned threads, Timeline& timeline) {
  if (options_.remeshes()) return finish_remeshed(threads);
  HostMesh mesh = finish_repaired(threads);
  timeline.lap("repair");
  return mesh;
}

HostMesh RepairPipeline::finish_repaired(unsigned threads) {
  move_positions(mesh_, origin_ * -1);
  if (const auto rounding = options_.repair.for_floats ? judge_rounding(mesh_) : std::nullopt)
    report.warnings.push_back(*rounding);
  Repaired repaired = repair(std::move(mesh_), options_.repair, threads);
  move_positions(repaired.mesh, origin_);
  changes = repaired.changes;
  gap_ = repaired.gap;
  warn_of_displacement(repaired.displacement);
  return std::move(repaired.mesh);
}

void RepairPipeline::warn_of_displacement(double displacement) {
  const ReportView mesh(report);
  if (displacement < 1e-4 * length(mesh.size()) ||
      std::ranges::count(report.warnings, "precision_lost", &Warning::code) > 0)
    return;
  report.warnings.push_back(
      {"precision_lost",
       fmt::format(
           "parting bodies moved vertices by up to {}, since the output's numbers are that coarse there",
           mesh.length(displacement))});
}

HostMesh RepairPipeline::finish_remeshed(unsigned threads) {
  HostMesh& mesh = remeshed_.mesh;
  if (mesh.triangles.empty()) {
    throw Error(ErrorCode::kEmpty, fmt::format("nothing of it is as thick as a cell of {}; take more "
                                               "cells, or give sheets a body with --offset",
                                               ReportView(report).length(remeshed_.cell)));
  }
  if (const auto warning = warning_of_thin_walls(remeshed_, ReportView(report)))
    report.warnings.push_back(*warning);
  gone = OutgoingMesh(mesh_, Faces::kTriangles).contents() &
         ~(content::kUnit | content::kPolygons | content::kUnusedVertices);
  mesh.info = {.faces = mesh.triangles.size(),
               .unit = mesh_.info.unit,
               .up = mesh_.info.up,
               .is_up_defined = mesh_.info.is_up_defined,
               .unread = mesh_.info.unread};
  mesh.info.end_labels(mesh.triangles.size());
  mesh_ = {};
  if (options_.repair.min_body) {
    options_.repair.steps = 1U << static_cast<unsigned>(RepairStep::kUnused);
    Repaired pruned = repair(std::move(mesh), options_.repair, threads);
    std::tie(mesh, changes) = std::tuple(std::move(pruned.mesh), pruned.changes);
  }
  // It was drawn so that rounding does it no harm.
  for (Vec3& position : mesh.positions)
    position = options_.repair.for_floats ? rounded_to_floats(position) : position;
  return std::move(mesh);
}

std::vector<std::string> RepairPipeline::losses() const {
  if (options_.remeshes()) return {"its triangles, and all that is finer than a cell"};
  std::vector<std::string> losses;
  if (std::ranges::count(report.warnings, "precision_lost", &Warning::code) > 0)
    losses.emplace_back("its precision");
  if (const uint64_t sheets = changes.by_step.at(static_cast<size_t>(RepairStep::kSheets)); sheets > 0)
    losses.push_back(counted(sheets, "sheet"));
  if (changes.small_bodies > 0) losses.push_back(counted(changes.small_bodies, "small body", "small bodies"));
  return losses;
}

Json RepairPipeline::facts_json() const {
  Json facts{{"changes", changes_json(changes)}, {"gap", gap_}};
  if (options_.remeshes()) {
    facts["remesh"] = {
        {"cells", options_.remesh.cells}, {"cell", remeshed_.cell}, {"offset", remeshed_.offset}};
  }
  facts["before"] = before_;
  return facts;
}

}  // namespace meshgauge
