// What `convert` and the libraries can do to a mesh as they save it.
#pragma once

#include "algorithms/points/request.h"
#include "app/operations/split.h"
#include "app/options/option_kinds.h"
#include "io/write/mesh_file.h"

namespace meshgauge {

struct ReshapeOptions {
  std::optional<Vec3> degrees;  // About the fixed x, y and then z axis.
  bool orients_for_print = false;
  std::optional<Normalizing> normalizing;
  bool merges = false;
  std::optional<SplitBy> split;  // apply() leaves this to a SplitMesh, which then merges each part.

  void bind(CLI::App& parser);

  bool moves_vertices() const { return degrees || orients_for_print || normalizing; }

  // Also tells `save` whether the input's own scene can still be kept.
  void apply(HostMesh& mesh, SaveOptions& save, unsigned threads) const;
};

}  // namespace meshgauge
