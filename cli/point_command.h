// What sample, query and grid share: each makes a file of arrays of each input.
#pragma once

#include "app/backends/tasks/points.h"
#include "app/operations/points.h"
#include "cli/output_command.h"

namespace meshgauge::cli {

// Grids take the first two, and queries the first three.
inline constexpr auto kPointExtensions = std::to_array<std::string_view>({"npy", "npz", "csv", "ply"});

struct PointCommandOptions {
  OutputOptions files;
  PointRequest request;
  HostMesh* points = nullptr;  // Those of a query, with the unit and up axis of the mesh that had them.
  std::optional<double> unit_of_points;  // In metres, if a list of given points states it.
};

Status write_points(const PointCommandOptions& options);

}  // namespace meshgauge::cli
