// Finds and reads the material libraries that an OBJ names. No number of the geometry depends on them, so
// every fault is a warning.
#include "io/formats/obj/materials.h"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "io/bytes/encoding.h"
#include "io/formats/obj/mtl.h"
#include "io/head.h"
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
  LibraryReader(const Input& input, bool keep_colours, MeshInfo& info)
      : side_files_(input, info),
        keep_colours_(keep_colours),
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
      if (keep_colours_) note_textures({text.data(), text.size()}, path);
      if (const std::string_view keyword = read_materials(text); !keyword.empty()) {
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

  // Those of all materials and of every kind, with the library's own reading of a statement's options.
  void note_textures(std::string_view text, const std::string& library) {
    static constexpr auto kOtherMaps =
        std::to_array<std::string_view>({"bump", "decal", "disp", "norm", "refl"});
    for_each_line(text, [&](std::string_view line) {
      const std::string keyword = lower_case(first_word(line));
      if (!keyword.starts_with("map_") && std::ranges::count(kOtherMaps, keyword) == 0) return;
      const std::string arguments(trimmed(line.substr(keyword.size())));
      std::string name;
      tinyobj::texture_option_t ignored{};
      if (tinyobj::ParseTextureNameAndOption(&name, &ignored, arguments.c_str()))
        side_files_.note_texture(without_quotes(name), library);
    });
  }

  // Of several definitions, the first that gives a value counts.
  std::string_view read_materials(const HostBuffer<char>& text) {
    return read_mtl(
        {text.data(), text.size()}, keep_colours_,
        [&](std::string_view name) { return used_.contains(name); },
        [&](std::string_view name, const Material& found) {
          Material& material = info_.materials_by_name[std::string(name)];
          if (!material.emission) material.emission = found.emission;
          if (!material.colour) material.colour = found.colour;
          if (material.texture.empty()) material.texture = found.texture;
          material.has_more = material.has_more || found.has_more;
        });
  }

  SideFiles side_files_;
  bool keep_colours_;
  MeshInfo& info_;
  std::set<std::string_view> used_;  // The materials that own a face.
  std::set<std::string_view> lines_seen_;
  std::set<std::string> files_seen_;
};

}  // namespace

void read_material_libraries(std::span<const LibraryLine> lines, const Input& input,
                             const ReadOptions& options, MeshInfo& info) {
  if (lines.empty()) return;
  LibraryReader reader(input, options.keep_colours, info);
  for (const LibraryLine& each : lines) reader.read_line(each.names, each.line);
}

}  // namespace meshgauge::obj
