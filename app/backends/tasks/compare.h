#pragma once

#include "algorithms/align/alignment.h"
#include "algorithms/distance/comparison.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct CompareTask {
  using Result = Comparison;
  const ComparisonRequest& request;
  SurfaceHandle& other;  // On the same back end.
  Comparison& start;     // With the reports of both. It is moved into the result.
};

// It may go on with the two surfaces that were compared.
using AfterComparing = std::function<void(SurfaceHandle& a, SurfaceHandle& b, const Comparison& result)>;

// If `b` is on another device, has another unit or up axis, or is moved, a copy takes its place for the call.
Comparison compare_surfaces(SurfaceHandle& a, SurfaceHandle& b, const ComparisonRequest& request,
                            Timeline& timeline, const AfterComparing& then = {});

// Only the alignment of that, from the coordinates that `b` has.
Alignment match_surfaces(SurfaceHandle& a, SurfaceHandle& b, const AlignRequest& request,
                         std::optional<UpAxis> up, Timeline& timeline);

// `blamed` is set to the path of the input that an exception is about.
Comparison compare_inputs(Backend& backend, const Input& a, const Input& b, const LoadOptions& options,
                          const ComparisonRequest& request, std::string& blamed, Timeline& timeline,
                          const AfterComparing& then = {});

}  // namespace meshgauge
