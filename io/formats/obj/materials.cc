// Finds and reads the material libraries that an OBJ names. No number of the geometry depends on them, so
// every fault is a warning.
#include "io/formats/obj/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "io/bytes/encoding.h"
#include "io/formats/obj/mtl.h"
#include "io/head.h"
#include "io/images/image_library.h"
#include "io/side_files.h"
#include "io/text.h"

namespace meshgauge::obj {
namespace {

std::string_view without_quotes(std::string_view name) {
  const bool is_quoted = name.size() >= 2 && name.front() == '"' && name.back() == '"';
  return is_quoted ? name.substr(1, name.size() - 2) : name;
}

class LibraryReader {
 public:
  LibraryReader(const Input& input, const ReadOptions& options, MeshInfo& info)
      : side_files_(input, info),
        images_(input, options, info),
        options_(options),
        info_(info),
        used_(info.materials.names().begin(), info.materials.names().end()) {}

  // The line may hold one name with spaces, or several names. Several each end in .mtl.
  void read_line(std::string_view names, Line line) {
    if (names.empty() || !lines_seen_.insert(names).second) return;
    if (const auto path = path_of(names); !path || !side_files_.exists(*path)) {
      const std::string lower = lower_case(names);
      size_t begin = 0;
      for (size_t end = 0; (end = lower.find(".mtl ", begin)) != std::string::npos;
           begin = lower.find_first_not_of(' ', end + 4)) {
        read_library(names.substr(begin, end + 4 - begin), line);
      }
      names.remove_prefix(std::min(begin, names.size()));
    }
    read_library(names, line);
  }

 private:
  std::optional<std::string> path_of(std::string_view name) {
    return side_files_.locate_appearance(without_quotes(name));
  }

  void read_library(std::string_view name, Line line) {
    const std::optional<std::string> located = path_of(name);
    if (!located) {
      info_.warnings.add(
          {"side_file_outside", describe_outside(side_files_.mesh(), "material library", name), line});
      return;
    }
    const std::string& path = *located;
    try {
      Source source = side_files_.open(path);
      if (!files_seen_.insert(side_files_.identity_of(path)).second) return;
      check_limit(source.size(), limits::kMaterialFileBytes, "bytes");
      normalize_encoding(source, source.peek(0, 64));
      drop_trailing_padding(source);
      const HostBuffer<char> text = source.read_all();
      if (options_.keep_colours) note_textures({text.data(), text.size()}, path);
      if (const std::string_view keyword = read_materials(text, path); !keyword.empty()) {
        info_.warnings.add(
            {"bad_material",
             fmt::format("a {} line in {} is not a colour, and was ignored", keyword, quote(name)), line});
      }
    } catch (const Error& error) {
      info_.warnings.add({"missing_material_library",
                          fmt::format("material library {} was not read: {}", quote(name), error.what()),
                          line});
    }
  }

  // Those of all materials, whether they are used or not.
  void note_textures(std::string_view text, const std::string& library) {
    for_each_line(text, [&](std::string_view line) {
      if (const auto statement = read_map_statement(line)) side_files_.note_texture(statement->file, library);
    });
  }

  // Of several definitions, the first that gives a value counts.
  std::string_view read_materials(const HostBuffer<char>& text, const std::string& library) {
    const FindImage find_image = [&](std::string_view name) { return images_.named(name, library); };
    return read_mtl(
        {text.data(), text.size()}, options_.reads_asset() ? find_image : nullptr,
        [&](std::string_view name) { return used_.contains(name); },
        [&](std::string_view name, const Material& found) {
          const auto [entry, is_first] = info_.materials_by_name.try_emplace(std::string(name), found);
          Material& material = entry->second;
          if (is_first) return;
          if (!material.emission) material.emission = found.emission;
          if (!material.colour) material.colour = found.colour;
          if (material.maps.empty()) material.maps = found.maps;
          if (material.more == 0)
            std::tie(material.more, material.mtl_lines) = std::tie(found.more, found.mtl_lines);
        });
  }

  SideFiles side_files_;
  ImageLibrary images_;
  const ReadOptions& options_;
  MeshInfo& info_;
  std::set<std::string_view> used_;  // The materials that own a face.
  std::set<std::string_view> lines_seen_;
  std::set<std::string> files_seen_;
};

}  // namespace

void read_material_libraries(std::span<const LibraryLine> lines, const Input& input,
                             const ReadOptions& options, MeshInfo& info) {
  if (lines.empty()) return;
  LibraryReader reader(input, options, info);
  for (const LibraryLine& each : lines) reader.read_line(each.names, each.line);
}

}  // namespace meshgauge::obj
