// The options of `repair`, and what they make of one surface.
#pragma once

#include "algorithms/repair/repair.h"
#include "algorithms/repair/unite.h"
#include "app/options/option_kinds.h"
#include "io/write/mesh_file.h"
#include "mesh/remeshing.h"
#include "report/json.h"

namespace meshgauge {

struct RepairPipelineOptions {
  RepairOptions repair;
  bool unites = false;
  RemeshOptions remesh;
  std::optional<Length> max_distance;  // Within which a remeshed surface is simplified.
  const MeshWriter* writer = nullptr;  // If it is known.

  void bind(CLI::App& parser);
  bool remeshes() const { return remesh.cells > 0; }

  // The result must stay sound in a file that is saved so.
  void suit(const SaveOptions& save);
};

// All that findings come from.
Request request_for_findings(const SolidOptions& solid = {});

// In two steps, so that the back end is free during the second.
class RepairPipeline {
 public:
  explicit RepairPipeline(const RepairPipelineOptions& options) : options_(options) {}

  // `format` is that of the file that it came from, if any.
  void take_from(SurfaceHandle& surface, const Format* format, unsigned threads, Timeline& timeline);
  HostMesh finish(unsigned threads, Timeline& timeline);

  // What the record has besides that of `convert`, apart from `after` and `remaining`.
  Json facts_json() const;

  // What the original would lose by being replaced, as far as is known by now.
  std::vector<std::string> losses() const;

  bool has_changed() const { return facts.changes != Changes() || union_.has_changed; }
  bool is_short_of_union() const { return !union_.is_settled; }

  Report report;  // Of the surface before, with the warnings about its repair.
  RepairFacts facts;
  Contents gone = 0;  // What remeshing has left behind.

 private:
  void apply_mending(unsigned threads);
  void unite(SurfaceHandle& surface, unsigned threads, Timeline& timeline);
  double drop_small_bodies(HostMesh& mesh, unsigned threads);
  HostMesh finish_repaired(unsigned threads);
  HostMesh finish_remeshed(unsigned threads);
  Mending mend(SurfaceHandle& surface, unsigned threads, Timeline& timeline) const;
  void simplify_remeshed(SurfaceHandle& surface, Timeline& timeline);
  void warn_of_displacement();
  double share_of_volume(double part) const;
  void check_volume(unsigned threads);

  RepairPipelineOptions options_;
  Json before_;
  HostMesh mesh_;
  Mending mending_;
  UnionFacts union_;
  Remeshed remeshed_;
  std::optional<double> simplified_by_;
  double volume_change_ = 0;  // As a share, if it matters.
  Vec3 origin_{};             // What the output's floats will count from.
};

}  // namespace meshgauge
