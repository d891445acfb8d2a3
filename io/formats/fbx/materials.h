#pragma once

#include "io/formats/fbx/objects.h"
#include "io/images/image_library.h"
#include "io/side_files.h"

namespace meshgauge::fbx {

// Adds their emission to `info`, and their colours if those are wanted.
// Without `images`, only emission is read.
void describe_materials(const Document& document, const std::deque<Object>& objects, ImageLibrary* images,
                        MeshInfo& info);

// Those that the file doesn't embed.
void note_textures(const Document& document, SideFiles side_files);

}  // namespace meshgauge::fbx
