// What an input holds besides the mesh that is read from it.
#pragma once

#include "io/formats/ply/header.h"
#include "io/input.h"

namespace meshgauge {

// Whether an STL or PLY file has the text form.
bool is_text(const Input& input);

// A PLY's comments, a binary STL's header, or an OBJ's or OFF's first comments unless it `looks_throughout`.
// They often credit the author.
std::vector<std::string> remarks_of(const Input& input, bool looks_throughout = false);

// The elements and properties of a PLY that `is_kept` doesn't hold for, as a message names them.
std::vector<std::string> ply_losses(
    const Input& input, const std::function<bool(const ply::Element&, const ply::Property&)>& is_kept);

// Whether a mesh that is read from a PLY has that property.
bool is_read(const ply::Element& element, const ply::Property& property);

// The files that a PLY's comments name as its textures, as MeshLab writes them.
std::optional<std::string> texture_in_ply_remark(std::string_view remark);
std::vector<std::string> textures_of_ply(const Input& input);

// What a PLY's UVs would lose by being written again, as floats.
std::vector<std::string> ply_uv_losses(const Input& input);

// What no writer can keep, because it isn't read.
std::vector<std::string> unread_content(const Input& input, const MeshInfo& info);

// Most warnings are about something in the file that was passed over.
std::vector<std::string> losses_by_warnings(const MeshInfo& info);

// What else would be gone for good if the file were written anew in its own place.
std::vector<std::string> irreplaceable_content(const Input& input, const MeshInfo& info);

// Throws a usage error unless `losses` is empty.
void refuse_to_replace(const Input& input, const std::vector<std::string>& losses);

}  // namespace meshgauge
