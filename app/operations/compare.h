// The distance and the verdict of `diff`.
#pragma once

#include "app/backends/tasks/compare.h"
#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"

namespace meshgauge {

// --align, with this help, and --mirror.
void bind_freedom(CLI::App& parser, Freedom& freedom, const std::string& help);

// Throws a usage error if they contradict each other.
void check_freedom(const Freedom& freedom);

// The options that decide the verdict.
void bind_comparison(CLI::App& parser, ComparisonRequest& request);

// It runs on the device of `a`.
Comparison compare_meshes(const LoadedMesh& a, const LoadedMesh& b, const ComparisonRequest& request);

}  // namespace meshgauge
