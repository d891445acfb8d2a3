// The material library that goes with an OBJ.
#pragma once

#include <filesystem>

#include "io/write/mesh/outgoing.h"

namespace meshgauge {

// An OBJ's faces have colours only through materials. This makes one for each colour, unless the mesh has
// materials already, or too many colours.
void turn_face_colours_into_materials(HostMesh& mesh);

// Empty if the mesh has no materials. Textures were named from `source_folder`, and are named anew from
// `folder`.
std::string mtl_text(const OutgoingMesh& mesh, const std::filesystem::path& source_folder,
                     const std::filesystem::path& folder);

// Beside the OBJ, with its name. An MTL of another program's may serve other meshes, and is never replaced.
std::filesystem::path mtl_path_for(const std::filesystem::path& obj);

// Whether this program wrote it, and so may write it again.
bool is_own_mtl(const std::filesystem::path& path);

}  // namespace meshgauge
