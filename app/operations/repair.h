// Repairs a loaded mesh, as `repair` does a file.
#pragma once

#include "app/operations/repair_pipeline.h"
#include "app/operations/save.h"

namespace meshgauge {

struct RepairResult {
  LoadedMesh mesh;  // On the same device.
  Json record;      // As RepairPipeline::facts_json() has it.
  std::vector<Warning> warnings;
};

RepairResult repair_mesh(const LoadedMesh& mesh, const RepairPipelineOptions& options);

// What stays sound in a file depends on its format: STL has single precision, and joins equal positions. So a
// repaired mesh is saved by repairing its original again, for that file.
std::vector<Warning> save_repaired_mesh(const LoadedMesh& original, RepairPipelineOptions options,
                                        const SaveRequest& request);

}  // namespace meshgauge
