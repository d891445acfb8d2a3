// MTL files, through tinyobjloader. Only emission matters to a report, so every fault is a warning.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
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

// The library takes about 2 KB for a material, cuts a name at its first space, and reads 'nan', '0,5' and a
// lone 'Ke 2' wrongly without a word. So it gets only the materials that have a Ke, numbered and spelt
// plainly.
class EmitterFilter {
 public:
  std::string filter(const HostBuffer<char>& text) {
    for (const char* at = text.begin(); at < text.end();) {
      const char* end = std::find_if(at, text.end(), is_line_end);
      read_line(std::find_if_not(at, end, is_blank), end);
      at = end + 1;
    }
    return kept_.str();
  }

  const std::string& name_of(const tinyobj::material_t& material) const {
    return names_.at(std::stoul(material.name));
  }
  bool all_understood() const { return all_understood_; }

 private:
  void read_line(const char* at, const char* end) {
    const char* rest = std::find_if(at, end, is_blank);
    const std::string word = lower_case({at, rest});
    const std::string_view value = trimmed({rest, end});
    if (word == "newmtl") material_ = value;
    if (word == "ke" && !material_.empty()) read_emission(value.data(), value.data() + value.size());
  }

  void read_emission(const char* at, const char* end) {
    std::vector<double> colour;
    for (; at < end && *at != '#'; at = std::find_if_not(at, end, is_blank)) {
      const SpelledNumber number = read_number(at, number_tables());
      colour.push_back(number.value);
      at = std::min(number.end, end);
    }
    if (colour.size() == 1) colour.resize(3, colour[0]);  // One number is a grey.
    if (colour.size() < 3 ||
        !std::ranges::all_of(colour, [](double value) { return value >= 0 && is_in_range(value); })) {
      all_understood_ = false;
      return;
    }
    kept_.precision(kDigits);
    names_.emplace_back(material_);
    kept_ << "newmtl " << names_.size() - 1 << "\nKe " << colour[0] << ' ' << colour[1] << ' ' << colour[2]
          << '\n';
  }

  std::string_view material_;
  std::vector<std::string> names_;
  std::ostringstream kept_;
  bool all_understood_ = true;
};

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

void read_library(std::string_view name, const std::string& folder, Line line, MeshInfo& info) {
  try {
    Source source = Source::open_regular(path_of(name, folder));
    check_limit(source.size(), limits::kMaterialFileBytes, "bytes");
    normalize_encoding(source, source.peek(0, 64));
    drop_trailing_padding(source);
    EmitterFilter emitters;
    std::istringstream text(emitters.filter(source.read_all()));
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> materials;
    std::string remarks;
    tinyobj::LoadMtl(&numbers, &materials, &text, &remarks, &remarks);
    for (const tinyobj::material_t& material : materials) {
      const Vec3 emission{as_written(material.emission[0]), as_written(material.emission[1]),
                          as_written(material.emission[2])};
      if (emission != Vec3{}) info.emissions.try_emplace(emitters.name_of(material), emission);
    }
    if (!emitters.all_understood()) {
      info.warnings.add(
          {"bad_material", "a Ke line in " + quote(name) + " is not a colour, and was ignored", line});
    }
  } catch (const Error& error) {
    info.warnings.add({"missing_material_library",
                       "material library " + quote(name) + " was not read: " + error.what(), line});
  }
}

}  // namespace

void read_material_libraries(std::string_view names, const std::string& folder, Line line, MeshInfo& info) {
  // The line may hold one name with spaces, or several names. Several each end in .mtl.
  std::error_code ignored;
  if (!std::filesystem::exists(path_of(names, folder), ignored)) {
    const std::string lower = lower_case(names);
    size_t begin = 0;
    for (size_t end = 0; (end = lower.find(".mtl ", begin)) != std::string::npos;
         begin = lower.find_first_not_of(' ', end + 4)) {
      read_library(names.substr(begin, end + 4 - begin), folder, line, info);
    }
    names.remove_prefix(std::min(begin, names.size()));
  }
  read_library(names, folder, line, info);
}

}  // namespace meshgauge::obj
