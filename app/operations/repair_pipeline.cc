#include "app/operations/repair_pipeline.h"

#include <fmt/ranges.h>

#include "algorithms/measure/sections/area.h"
#include "algorithms/measure/sections/solid.h"
#include "algorithms/simplify/attributes.h"
#include "app/backends/tasks/mend.h"
#include "app/backends/tasks/remesh.h"
#include "app/backends/tasks/unite.h"
#include "app/operations/save.h"
#include "app/operations/simplify.h"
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
  return Warning{"thin_walls", fmt::format("{} of the surface is on walls or sheets thinner than a cell of "
                                           "{}, as near {}. They {}; take more cells to keep them thinner",
                                           percentage_text(*result.thin_share), mesh.length(result.cell),
                                           mesh.place(result.thinnest_at),
                                           result.thickness > 0 ? "are now at least " +
                                                                      mesh.length(result.thickness) + " thick"
                                                                : "may have holes or be gone")};
}

void add_warnings_of_topology(const Remeshed& result, const ReportView& mesh,
                              std::vector<Warning>& warnings) {
  const auto& [before, after] = std::tie(result.before, result.after);
  const std::string why = fmt::format("with cells of {}; take more cells{}", mesh.length(result.cell),
                                      result.offset > 0 ? ", or a smaller --offset" : "");
  if (after.cavities < before.cavities) {
    warnings.push_back(
        {"cavities_filled",
         fmt::format("{} filled {}", counted(before.cavities - after.cavities, "cavity was", "cavities were"),
                     why)});
  }
  if (after.bodies < before.bodies) {
    warnings.push_back(
        {"bodies_fused",
         fmt::format("{} became {} {}", counted(before.bodies, "separate body", "separate bodies"),
                     after.bodies, why)});
  }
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
  with_value(parser.add_option("--sheets", repair.sheets,
                               "What becomes of visible surface that bounds no solid. Default: thicken"),
             enumerator_of(kSheetTreatmentNames));
  CLI::Option* thickness =
      add_length(parser, "--thickness", repair.thickness,
                 "Of the body that a sheet gets: a length, or a percentage of the diagonal. Default: 0.1%");
  thickness->check([](const std::string& text) {
    return std::strtod(text.c_str(), nullptr) > 0 ? "" : "it must be above 0";
  });
  CLI::Option* union_flag =
      parser
          .add_flag("--unite", unites,
                    "Also cut triangles where they cross, and keep only the solid's boundary")
          ->excludes(steps, max_hole);
  CLI::Option* cells =
      with_value(parser.add_option("--remesh", remesh.cells,
                                   "Remesh the solid's surface instead, with N cells along the longest side"),
                 whole_number(RemeshOptions::kMinCells, RemeshOptions::kMaxCells), "N")
          ->excludes(steps, max_hole, thickness, union_flag);
  add_length(parser, "--offset", remesh.offset,
             "Thicken it on every side, by a length or a percentage of the diagonal")
      ->needs(cells);
  add_max_distance(parser, max_distance,
                   "Then simplify the remeshed surface, within this length or percentage of the diagonal")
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

void RepairPipeline::take_from(SurfaceHandle& surface, const Format* format, unsigned threads,
                               Timeline& timeline) {
  if (surface.triangle_count() == 0)
    throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so there is no surface to repair");
  if (options_.unites) {
    if (options_.repair.sheets == SheetTreatment::kKeep)
      throw Error(ErrorCode::kUsage, "--unite makes a closed solid, so it can't take --sheets keep");
    // Parting bodies beforehand would turn faces that are flush into thin wedges.
    options_.repair.for_welding = options_.repair.parts_bodies = false;
  }
  options_.remesh.solid = {options_.repair.gap};
  options_.remesh.keeps_sheets = options_.repair.sheets != SheetTreatment::kDrop;
  report = surface.measure(request_for_findings(options_.remesh.solid), timeline);
  before_ = report_json(report);
  facts.gap = report.find<SolidSection>()->properties.gap;
  mesh_ = download_to_write(surface, format, timeline);
  if (options_.writer != nullptr) origin_ = options_.writer->origin_for(mesh_);
  if (!options_.remeshes()) {
    move_positions(mesh_, origin_ * -1);
    mending_ = mend(surface, threads, timeline);
    timeline.lap("mend");
    if (options_.unites) unite(surface, threads, timeline);
    return;
  }
  // From an origin of its own, floats are far finer than a cell.
  if (origin_ != Vec3{}) options_.remesh.for_floats = options_.repair.for_floats = false;
  remeshed_ = surface.run(RemeshTask{options_.remesh}, timeline);
  timeline.lap("remesh");
  if (options_.max_distance && !remeshed_.mesh.triangles.empty()) simplify_remeshed(surface, timeline);
}

void RepairPipeline::simplify_remeshed(SurfaceHandle& surface, Timeline& timeline) {
  const SimplifyProblem problem{{options_.max_distance.value().given(ReportView(report).box().diagonal())},
                                options_.remesh.for_floats};
  const Simplified simplified = surface.run(SimplifyTask{problem, &remeshed_.mesh}, timeline);
  remeshed_.mesh = simplified_mesh(remeshed_.mesh, simplified.faces);
  simplified_by_ = simplified.max_distance;
}

Mending RepairPipeline::mend(SurfaceHandle& surface, unsigned threads, Timeline& timeline) const {
  const RepairOptions& options = options_.repair;
  const MendOptions how = options.mend_options(ReportView(report).box().diagonal());
  if (const std::optional<HostMesh> welded = welded_as_output(mesh_, options, threads))
    return surface.run(MendOtherTask{*welded, how}, timeline);
  Mending mending = surface.run(MendTask{options.gap}, timeline);
  mending.frame.origin += origin_ * -1;
  return mending;
}

HostMesh RepairPipeline::finish(unsigned threads, Timeline& timeline) {
  if (options_.remeshes()) return finish_remeshed(threads);
  if (!options_.unites) {
    apply_mending(threads);
    timeline.lap("repair");
  }
  return finish_repaired(threads);
}

void RepairPipeline::apply_mending(unsigned threads) {
  if (const auto rounding = options_.repair.for_floats ? judge_rounding(mesh_) : std::nullopt)
    report.warnings.push_back(*rounding);
  Repaired repaired = repair(std::move(mesh_), std::move(mending_), options_.repair, threads);
  facts = repaired;
  mesh_ = std::move(repaired.mesh);
}

void RepairPipeline::unite(SurfaceHandle& surface, unsigned threads, Timeline& timeline) {
  // A small part may yet be joined to a large one.
  const std::optional<double> min_body = std::exchange(options_.repair.min_body, std::nullopt);
  apply_mending(threads);
  timeline.lap("repair");
  for (NegativeVolume& volume : mesh_.info.negative_volumes) {
    for (Facet& facet : volume.facets) facet = {facet.a - origin_, facet.b - origin_, facet.c - origin_};
  }
  const RepairOptions& options = options_.repair;
  const double thickness = options.sheets == SheetTreatment::kDrop
                               ? 0
                               : options.thickness.given(ReportView(report).box().diagonal());
  United united = surface.run(UniteTask{mesh_, {options.for_floats, thickness, threads}}, timeline);
  timeline.lap("unite");
  union_ = united;
  mesh_ = std::move(united.mesh);
  facts.changes[RepairStep::kSheets] += union_.sheets;
  facts.area_added += union_.area_added;
  facts.area_removed += union_.area_removed;
  facts.displacement = greater(facts.displacement, union_.displacement);
  options_.repair.min_body = min_body;
  facts.area_removed += drop_small_bodies(mesh_, threads);
  if (!union_.is_settled) {
    report.warnings.push_back({"work_limit",
                               "rounding to the output's numbers kept making new intersections, and some are "
                               "left; --remesh removes them"});
  }
}

// Returns the area that they had.
double RepairPipeline::drop_small_bodies(HostMesh& mesh, unsigned threads) {
  if (!options_.repair.min_body) return 0;
  const RepairOptions pruning{.steps = 1U << static_cast<unsigned>(RepairStep::kUnused),
                              .min_body = options_.repair.min_body};
  Repaired pruned = repair(std::move(mesh), pruning, threads);
  mesh = std::move(pruned.mesh);
  facts.changes.small_bodies = pruned.changes.small_bodies;
  return pruned.area_removed;
}

HostMesh RepairPipeline::finish_repaired(unsigned threads) {
  if (!std::exchange(mesh_.info.negative_volumes, {}).empty()) {
    report.warnings.push_back(
        {"not_cut", "the slicer's negative volumes were not cut away; --unite does that"});
  }
  move_positions(mesh_, origin_);
  warn_of_displacement();
  check_volume(threads);
  return std::move(mesh_);
}

double RepairPipeline::share_of_volume(double part) const {
  return part == 0 ? 0 : lesser(part / ReportView(report).solid().properties.mass.volume, 1.0);
}

// The repair's own figure for the change is rough, so it only says when to measure.
void RepairPipeline::check_volume(unsigned threads) {
  constexpr double kShareThatMatters = 0.02;
  if (share_of_volume(facts.changed_volume) <= kShareThatMatters) return;
  const auto backend = make_cpu_backend(threads);
  Timeline unshown;
  const Request request{Sections::none().add("solid")};
  const Report result =
      backend->adopt(copy_of(mesh_), request.sections.needs(), unshown)->measure(request, unshown);
  const SolidProperties& after = result.find<SolidSection>()->properties;
  const ReportView input(report);
  const SolidProperties& before = input.solid().properties;
  const double change = after.mass.volume - before.mass.volume;
  const double of_sheets = before.sheet_area * options_.repair.thickness.given(input.box().diagonal());
  const double unexplained = greater(-change, change - of_sheets) - before.error - after.error;
  if (share_of_volume(unexplained) <= kShareThatMatters) return;
  volume_change_ = share_of_volume(fabs(change));
  report.warnings.push_back(
      {"volume_changed",
       fmt::format("its surface can be closed in more than one way, and the result has {} {} "
                   "volume than solid.volume; --remesh keeps to that solid",
                   percentage_text(volume_change_), change < 0 ? "less" : "more")});
}

void RepairPipeline::warn_of_displacement() {
  const double displacement = facts.displacement;
  const ReportView mesh(report);
  if (displacement < 1e-4 * length(mesh.size()) ||
      std::ranges::count(report.warnings, "precision_lost", &Warning::code) > 0)
    return;
  report.warnings.push_back(
      {"precision_lost", fmt::format("keeping its surfaces apart moved vertices by up to {}, since the "
                                     "output's numbers are that coarse there",
                                     mesh.length(displacement))});
}

HostMesh RepairPipeline::finish_remeshed(unsigned threads) {
  HostMesh& mesh = remeshed_.mesh;
  if (mesh.triangles.empty()) {
    throw Error(ErrorCode::kEmpty, fmt::format("nothing of it is as thick as a cell of {}; take more cells",
                                               ReportView(report).length(remeshed_.cell)));
  }
  if (const auto warning = warning_of_thin_walls(remeshed_, ReportView(report)))
    report.warnings.push_back(*warning);
  add_warnings_of_topology(remeshed_, ReportView(report), report.warnings);
  gone = OutgoingMesh(mesh_, Faces::kTriangles).contents() &
         ~(content::kUnit | content::kPolygons | content::kUnusedVertices);
  mesh.info = {.faces = mesh.triangles.size(),
               .unit = mesh_.info.unit,
               .up = mesh_.info.up,
               .is_up_defined = mesh_.info.is_up_defined,
               .unread = mesh_.info.unread};
  mesh.info.end_labels(mesh.triangles.size());
  mesh_ = {};
  drop_small_bodies(mesh, threads);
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
  if (union_.has_changed) losses.emplace_back("its separate bodies, and the surface that is buried in them");
  if (facts.dropped_sheets > 0) losses.push_back(counted(facts.dropped_sheets, "sheet"));
  if (volume_change_ > 0) losses.push_back(percentage_text(volume_change_) + " of its volume");
  if (facts.changes.small_bodies > 0)
    losses.push_back(counted(facts.changes.small_bodies, "small body", "small bodies"));
  return losses;
}

Json RepairPipeline::facts_json() const {
  const ReportView mesh(report);
  const auto share_of = [&](double part, double whole) {
    return options_.remeshes() || whole == 0 ? Json() : Json(part / whole);
  };
  Json record{{"changes", changes_json(facts.changes)},
              {"gap", facts.gap},
              {"area_removed", share_of(facts.area_removed, mesh.total_area())},
              {"area_added", share_of(facts.area_added, mesh.total_area())},
              {"volume_guessed", share_of_volume(facts.guessed_volume + facts.changed_volume)}};
  if (options_.unites) record["unite"] = {{"changed", union_.has_changed}, {"pairs", union_.pairs}};
  if (options_.remeshes()) {
    record["volume_guessed"] = mesh.solid().properties.doubt.value_or(0);
    record["remesh"] = {
        {"cells", options_.remesh.cells}, {"cell", remeshed_.cell}, {"offset", remeshed_.offset}};
    if (simplified_by_) record["remesh"]["max_distance"] = *simplified_by_;
  }
  record["before"] = before_;
  return record;
}

}  // namespace meshgauge
