// A mesh's materials as kernels take them, with their images decoded.
#pragma once

#include "core/workers.h"
#include "mesh/mesh.h"
#include "mesh/texture_view.h"

namespace meshgauge {

struct MaterialView {
  Rgba colour;
  TextureView base;
  TextureView opacity;      // By its alpha if it has any, and otherwise by its red.
  double alpha_cutoff = 0;  // Where the opacity is less, the surface is cut out.
  bool is_double_sided = false;
  bool is_unlit = false;
};

// Points take a texture's finest level. A picture also needs the coarser ones, and the opacity.
enum class TextureUse : uint8_t { kPoints, kPictures };

struct MaterialTable {
  MaterialTable(const MeshInfo& info, TextureUse use, Workers& workers);

  std::vector<MaterialView> materials;  // In the order of MeshInfo::shown_materials().
  HostBuffer<Texel> texels;
  Warnings warnings;  // Of the images that could not be decoded.
};

// The view of an image, laid on the surface as the map says.
TextureView with_mapping(TextureView view, const TextureMap& map);

const GammaLevels& gamma_levels();

}  // namespace meshgauge
