// The text of a material library, read by tinyobjloader.
#pragma once

#include <functional>
#include <string_view>

#include "mesh/appearance.h"

namespace meshgauge::obj {

using FindImage = std::function<std::shared_ptr<const Image>(std::string_view name)>;

// Without `find_image`, only emission is read. `text` must be padded. Calls take(name, material) for each
// definition whose name is wanted, and that says something. Returns the keyword of the first line whose
// values were unusable, or an empty one.
std::string_view read_mtl(std::string_view text, const FindImage& find_image,
                          const std::function<bool(std::string_view)>& is_wanted,
                          const std::function<void(std::string_view, const Material&)>& take);

struct MapStatement {
  std::string file;
  TextureMap map;  // Without its image.
};

// Nothing unless the line names a texture.
std::optional<MapStatement> read_map_statement(std::string_view line);

}  // namespace meshgauge::obj
