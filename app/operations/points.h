// The points and fields of `sample`, `query` and `grid`.
#pragma once

#include "app/backends/tasks/points.h"
#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"
#include "report/json.h"

namespace meshgauge {

// Each also adds a check of the whole request to the parser.
void bind_sample_options(CLI::App& parser, PointRequest& request);
void bind_query_options(CLI::App& parser, PointRequest& request);
void bind_grid_options(CLI::App& parser, PointRequest& request);

PointResult evaluate_points(const LoadedMesh& mesh, const PointRequest& request, PointSink& sink);

// The members that a record gains.
Json facts_json(const PointResult& result);

}  // namespace meshgauge
