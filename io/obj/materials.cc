// MTL files, through tinyobjloader. Only emission matters to a report, so every fault is a warning.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <sstream>

#include "io/encoding.h"
#include "io/obj/describe.h"
#include "io/text.h"

namespace meshgauge::obj {
namespace {

constexpr int kDigits = 14;

// The library's numbers are a few roundings off, which would show 0.7 as 0.7000000000000001.
double as_written(double value) {
  std::array<char, 32> text{};
  std::from_chars(text.data(),
                  std::to_chars(text.begin(), text.end(), value, std::chars_format::general, kDigits).ptr,
                  value);
  return value;
}

// The library cuts a name at its first space, and reads 'nan', '0,5' and a lone 'Ke 2' wrongly without a
// word. It also takes about 2 KB for a material. So it gets one emitter at a time, spelt plainly.
Vec3 emission_by_library(Vec3 colour) {
  std::stringstream text;
  text.precision(kDigits);
  text << "newmtl emitter\nKe " << colour.x << ' ' << colour.y << ' ' << colour.z << '\n';
  std::map<std::string, int> numbers;
  std::vector<tinyobj::material_t> materials;
  std::string remarks;
  tinyobj::LoadMtl(&numbers, &materials, &text, &remarks, &remarks);
  const auto& emission = materials.at(0).emission;
  return {as_written(emission[0]), as_written(emission[1]), as_written(emission[2])};
}

std::optional<Vec3> colour_of(std::string_view text) {
  std::array<double, 3> colour{};
  size_t count = 0;
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end && *at != '#'; at = std::find_if_not(at, end, is_blank)) {
    const SpelledNumber number = read_number(at, number_tables());
    if (!is_in_range(number.value) || number.value < 0) return std::nullopt;
    if (count < colour.size()) colour[count++] = number.value;
    at = std::min(number.end, end);
  }
  if (count == 1) colour.fill(colour[0]);  // One number is a grey.
  return count % 2 == 1 ? std::optional(vector_from(colour.data())) : std::nullopt;
}

std::string path_of(std::string_view name, const std::string& folder) {
  if (name.size() >= 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  std::error_code ignored;
  const std::filesystem::path named = std::filesystem::path(folder) / path;
  if (std::filesystem::exists(named, ignored)) return named;
  // Exporters often write a path of the machine that they ran on.
  return std::filesystem::path(folder) / named.filename();
}

class LibraryReader {
 public:
  LibraryReader(const std::string& folder, MeshInfo& info)
      : folder_(folder),
        info_(info),
        awaited_(info.materials.names().begin(), info.materials.names().end()) {}

  // The line may hold one name with spaces, or several names. Several each end in .mtl.
  void read_line(std::string_view names, Line line) {
    if (names.empty() || !lines_seen_.insert(names).second) return;
    std::error_code ignored;
    if (!std::filesystem::exists(path_of(names, folder_), ignored)) {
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
  void read_library(std::string_view name, Line line) {
    try {
      const std::string path = path_of(name, folder_);
      Source source = Source::open_regular(path);
      std::error_code ignored;
      if (!files_seen_.insert(std::filesystem::canonical(path, ignored)).second) return;
      info_.side_files.push_back(path);
      check_limit(source.size(), limits::kMaterialFileBytes, "bytes");
      normalize_encoding(source, source.peek(0, 64));
      drop_trailing_padding(source);
      if (!read_emitters(source.read_all())) {
        info_.warnings.add(
            {"bad_material", "a Ke line in " + quote(name) + " is not a colour, and was ignored", line});
      }
    } catch (const Error& error) {
      info_.warnings.add({"missing_material_library",
                          "material library " + quote(name) + " was not read: " + error.what(), line});
    }
  }

  // False if a Ke is no colour.
  bool read_emitters(const HostBuffer<char>& text) {
    bool all_understood = true;
    std::string_view material;
    for (const char *at = text.begin(), *end = at; at < text.end(); at = end + 1) {
      end = std::find_if(at, text.end(), is_line_end);
      at = std::find_if_not(at, end, is_blank);
      const char* rest = std::find_if(at, end, is_blank);
      const std::string word = lower_case({at, rest});
      if (word == "newmtl") material = trimmed({rest, end});
      if (word != "ke" || material.empty()) continue;
      const std::optional<Vec3> colour = colour_of(trimmed({rest, end}));
      all_understood = all_understood && colour;
      if (colour && *colour != Vec3{} && awaited_.erase(material) > 0) {
        info_.emissions.emplace(material, emission_by_library(*colour));
      }
    }
    return all_understood;
  }

  const std::string& folder_;
  MeshInfo& info_;
  std::set<std::string_view> awaited_;  // The materials that own a face, and have no emission yet.
  std::set<std::string_view> lines_seen_;
  std::set<std::string> files_seen_;
};

}  // namespace

void read_material_libraries(std::span<const LibraryLine> lines, const std::string& folder, MeshInfo& info) {
  if (lines.empty()) return;
  LibraryReader reader(folder, info);
  for (const LibraryLine& each : lines) reader.read_line(each.names, each.line);
}

}  // namespace meshgauge::obj
