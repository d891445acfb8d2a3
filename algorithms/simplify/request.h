// What a simplification is asked for, and what it gives.
#pragma once

#include <optional>
#include <vector>

#include "mesh/view.h"

namespace meshgauge {

// A value for each corner of the input, which must stay about the same at every point of the surface.
struct AttributeLayer {
  // How a change in the value compares with a distance.
  enum class Kind : uint8_t {
    kUvs,     // As far as the texture slides.
    kColour,  // In proportion to the size of the patch that changes. Skin weights count like this too.
    kNormal,  // The same, but less.
    kOffset   // It is a length itself.
  };

  struct Value {
    float x, y, z;
  };

  Kind kind;
  std::vector<Value> values;
};

struct SimplifyGoal {
  std::optional<double> max_distance;
  uint64_t triangles = 0;  // It stops at so many.
};

struct SimplifyProblem {
  static constexpr size_t kMaxLayers = 6;

  SimplifyGoal goal;
  bool rounds_to_floats = false;  // As the output will.

  // As quick as can be, as for a picture: with no regard for intersections, and no proof of the distance.
  bool is_preview = false;

  // Each of these may be empty.
  std::vector<uint32_t> wedges;  // By corner. A seam runs where those at one vertex differ.
  std::vector<AttributeLayer> layers;
  std::vector<uint8_t> is_locked;  // By vertex: it must stay.
};

// The result has only vertices of the input, so each of its corners is told by one of the input's.
struct KeptFace {
  uint32_t triangle;  // Of the input: the one that it was stretched from.
  Triangle corners;
  Triangle normal_corners;  // Where a vertex has no normal that suits a face, that keeps its own.
};

struct Simplified {
  HostBuffer<KeptFace> faces;  // In the order of the input.
  double max_distance = 0;     // An upper bound on the Hausdorff distance, both ways.
};

}  // namespace meshgauge
