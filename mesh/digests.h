// Hashes of what an asset has besides its shape. None depends on the order of anything. Stored reports depend
// on them.
#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

// The names of its nodes, objects, groups and materials, apart from those that a reader made up.
std::set<std::string> given_names(const MeshInfo& info);

uint64_t digest_of_names(const MeshInfo& info);

// Of how it looks, apart from its name and from what its images show.
uint64_t digest_of(const Material& material);

// These two also depend on how many triangles show each.
uint64_t digest_of_materials(const MeshInfo& info, size_t triangles);
uint64_t digest_of_textures(const MeshInfo& info, size_t triangles);

// The distinct ones that shown materials use.
std::vector<const Image*> shown_images(const MeshInfo& info);

}  // namespace meshgauge
