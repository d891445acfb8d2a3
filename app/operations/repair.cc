#include "app/operations/repair.h"

#include "io/write/original.h"

namespace meshgauge {

RepairResult repair_mesh(const LoadedMesh& mesh, const RepairPipelineOptions& options) {
  Provenance provenance = mesh.provenance();
  Timeline timeline;
  RepairPipeline pipeline(options);
  pipeline.take_from(*mesh.surface(), provenance.format, provenance.threads, timeline);
  HostMesh repaired = pipeline.finish(provenance.threads, timeline);
  provenance.was_repaired = true;
  provenance.gone |= pipeline.gone;
  std::ranges::copy(pipeline.losses(), std::back_inserter(provenance.losses));
  std::ranges::copy(losses_by_warnings(repaired.info), std::back_inserter(provenance.losses));
  repaired.info.warnings = {};
  return {mesh_on_device(std::move(repaired), mesh.gpu(), std::move(provenance)), pipeline.facts_json(),
          pipeline.report.warnings};
}

std::vector<Warning> save_repaired_mesh(const LoadedMesh& original, RepairPipelineOptions options,
                                        const SaveRequest& request) {
  options.suit(request.options_for(original.provenance(), original.provenance().reopen()));
  return save_mesh(repair_mesh(original, options).mesh, request);
}

}  // namespace meshgauge
