// The material library that goes with an OBJ.
#pragma once

#include <filesystem>

#include "io/write/outgoing.h"

namespace meshgauge {

// An OBJ's faces have colours only through materials. This makes one for each colour, unless the mesh has
// materials already, or too many colours.
void turn_face_colours_into_materials(HostMesh& mesh);

struct MaterialLibrary {
  std::string text;  // Empty if the mesh has no materials.
  Contents lost = 0;

  // The images that must be written beside it, by name, since they are no files in its folder.
  std::map<std::string, std::shared_ptr<const Image>> unpacked;
};

// For an OBJ at `obj`. A missing texture was named from `source_folder`.
MaterialLibrary material_library_for(const OutgoingMesh& mesh, const std::filesystem::path& source_folder,
                                     const std::filesystem::path& obj);

// The name by which a file in `folder` finds the texture that a file in `source_folder` calls `name`.
std::string texture_from(const std::filesystem::path& folder, const std::filesystem::path& source_folder,
                         std::string name);

// Where `text` goes: beside the OBJ, with its name. A library that is there may serve other meshes, so it is
// replaced only if this program wrote it for the OBJ that is being replaced too.
std::filesystem::path mtl_path_for(const std::filesystem::path& obj, std::string_view text);

// Whether this program wrote it, and so may write it again.
bool is_own_mtl(const std::filesystem::path& path);

}  // namespace meshgauge
