// What a file holds besides its triangles, as far as it is counted or compared.
#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace meshgauge {

struct AssetFacts {
  uint64_t nodes = 0;
  uint64_t instances = 0;
  uint64_t primitives = 0;
  uint64_t stored_vertices = 0;
  uint64_t skins = 0;
  uint64_t joints = 0;
  uint64_t morph_targets = 0;
  uint64_t animations = 0;

  std::set<std::string> node_names;  // Of nodes with and without a mesh.

  // Of a glTF's keyframes and rig, in any order. Only if colours were asked for.
  uint64_t motion_checksum = 0;
};

}  // namespace meshgauge
