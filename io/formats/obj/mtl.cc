// The library reads each definition. A pass before it makes up for three things that it gets wrong.
//
// It cuts a name at the first space, and takes 2 KB for a material, so it gets one at a time, under a plain
// name. It knows a keyword in one case only. And it misreads 'nan', '0,5' and a lone 'Ke 2' without a word,
// so a colour that isn't in plain decimals is respelt or refused.
#include "io/formats/obj/mtl.h"

#include <fmt/ranges.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <sstream>

#include "core/limits.h"
#include "io/bytes/checksum.h"
#include "io/head.h"
#include "io/number.h"
#include "io/text.h"

namespace meshgauge::obj {
namespace {

constexpr size_t kTrustedDigits = 14;

struct Keyword {
  std::string_view name;
  size_t values;
};

constexpr Keyword kEmission{"Ke", 3};
constexpr std::array<Keyword, 6> kKeywords{{kEmission, {"Kd", 3}, {"d", 1}, {"Tr", 1}, {"Pm", 1}, {"Pr", 1}}};

std::optional<MapKind> kind_of_map(const std::string& lower_word) {
  using enum MapKind;
  static const std::map<std::string_view, MapKind> kinds{
      {"map_kd", kBaseColour}, {"map_d", kOpacity}, {"map_ke", kEmission}, {"norm", kNormal},
      {"bump", kBump},         {"map_bump", kBump}, {"map_pm", kMetallic}, {"map_pr", kRoughness},
      {"map_ks", kSpecular},   {"decal", kOther},   {"disp", kOther},      {"refl", kOther}};
  if (const auto found = kinds.find(lower_word); found != kinds.end()) return found->second;
  return lower_word.starts_with("map_") ? std::optional(kOther) : std::nullopt;
}

double as_number(const std::string& text) {
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// The library's numbers are a few roundings off, which would show 0.7 as 0.7000000000000001.
double as_written(double value) { return as_number(fmt::format("{:.{}g}", value, kTrustedDigits)); }

bool are_plain_decimals(std::string_view text, size_t count) {
  for (; !text.empty(); --count) {
    const std::string_view word = text.substr(0, text.find(' '));
    if (word.empty() || !is_digit(word[0]) || word.size() > kTrustedDigits ||
        std::ranges::count(word, '.') > 1 ||
        word.find_first_not_of("0123456789.") != std::string_view::npos) {
      return false;
    }
    text = trimmed(text.substr(word.size()));
  }
  return count == 0;
}

// Nothing unless they are `count` numbers from 0 up, or one that stands for all, as a grey does.
std::optional<std::string> spelt_plainly(std::string_view text, size_t count) {
  if (are_plain_decimals(text, count)) return std::string(text);
  std::vector<double> values;
  for (const char* at = text.begin(); at < text.end() && *at != '#';
       at = std::find_if_not(at, text.end(), is_blank)) {
    const SpelledNumber number = read_number(at, number_tables());
    if (!is_in_range(number.value) || number.value < 0) return std::nullopt;
    if (values.size() < count) values.push_back(number.value);
    at = std::min(number.end, text.end());
  }
  if (values.size() == 1) values.resize(count, values[0]);
  if (values.size() != count) return std::nullopt;
  return fmt::format("{:.{}g}", fmt::join(values, " "), kTrustedDigits);
}

// The text of one material, as the library is to read it.
class Definition {
 public:
  bool says_anything() const { return !lines_.empty() || !material_.maps.empty() || material_.more != 0; }

  void add_other(std::string_view line, const FindImage& find_image) {
    if (std::optional<MapStatement> statement = read_map_statement(line)) {
      statement->map.image = find_image(statement->file);
      material_.maps.push_back(std::move(statement->map));
    } else if (!line.starts_with('#')) {
      material_.more += checksum_of(trimmed(line));
      material_.mtl_lines.append(trimmed(line)) += '\n';
    }
  }

  void add(const Keyword& keyword, const std::string& values) {
    const bool is_emission = keyword.name == kEmission.name;
    // The first emission that isn't zero counts.
    if (is_emission && (has_emission_ || values.find_first_of("123456789") == std::string::npos)) return;
    // Scanners' programs take Tr for the opacity, and write 1. Nobody means a model to be invisible by that.
    if (keyword.name == "Tr" && as_number(values) >= 1) return;
    has_emission_ = has_emission_ || is_emission;
    has_colour_ = has_colour_ || keyword.name == "Kd";
    if (keyword.name == "Pm") material_.metallic = lesser(as_number(values), 1.0);
    if (keyword.name == "Pr") material_.roughness = lesser(as_number(values), 1.0);
    lines_ += fmt::format("{} {}\n", keyword.name, values);
  }

  Material read() const {
    std::istringstream text("newmtl only\n" + lines_);
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> materials;
    std::string remarks;
    tinyobj::LoadMtl(&numbers, &materials, &text, &remarks, &remarks);
    const tinyobj::material_t& own = materials.at(0);
    Material material = material_;
    if (has_emission_) {
      material.emission =
          Vec3{as_written(own.emission[0]), as_written(own.emission[1]), as_written(own.emission[2])};
    }
    if (has_colour_) material.colour = Rgba::from_levels(vector_from(own.diffuse), own.dissolve);
    // Many exporters write black where the map takes the colour's place.
    if (material.map(MapKind::kBaseColour) != nullptr && is_zero(vector_from(own.diffuse)))
      material.colour = Rgba::from_levels({1, 1, 1}, own.dissolve);
    material.blends_by_map = material.map(MapKind::kOpacity) != nullptr;
    return material;
  }

 private:
  std::string lines_;
  Material material_;  // What the library isn't asked for.
  bool has_emission_ = false;
  bool has_colour_ = false;
};

const Keyword* keyword_named(const std::string& lower_word, bool reads_all) {
  const auto known = std::span(kKeywords).first(reads_all ? kKeywords.size() : 1);
  const auto found =
      std::ranges::find(known, lower_word, [](const Keyword& each) { return lower_case(each.name); });
  return found == known.end() ? nullptr : &*found;
}

}  // namespace

std::optional<MapStatement> read_map_statement(std::string_view line) {
  const std::string keyword = lower_case(first_word(line));
  const std::optional<MapKind> kind = kind_of_map(keyword);
  const std::string arguments(trimmed(line.substr(keyword.size())));
  std::string file;
  tinyobj::texture_option_t options{.origin_offset = {0, 0, 0}, .scale = {1, 1, 1}, .bump_multiplier = 1};
  if (!kind || !tinyobj::ParseTextureNameAndOption(&file, &options, arguments.c_str())) return std::nullopt;
  if (file.size() >= 2 && file.front() == '"' && file.back() == '"') file = file.substr(1, file.size() - 2);
  const auto pair_of = [](const double* values) {
    return Vec2{as_written(values[0]), as_written(values[1])};
  };
  const Wrap wrap = options.clamp ? Wrap::kClamp : Wrap::kRepeat;
  return MapStatement{
      file,
      {.kind = *kind,
       .transform = UvTransform{pair_of(options.origin_offset), pair_of(options.scale)}.with_v_flipped(),
       .wrap_u = wrap,
       .wrap_v = wrap,
       .strength = as_written(options.bump_multiplier),
       .mtl_keyword = std::string(first_word(line))}};
}

std::string_view read_mtl(std::string_view text, const FindImage& find_image,
                          const std::function<bool(std::string_view)>& is_wanted,
                          const std::function<void(std::string_view, const Material&)>& take) {
  std::string_view first_unusable;
  std::string_view name;
  std::unique_ptr<Definition> wanted;
  const auto finish = [&] {
    if (wanted && wanted->says_anything()) take(name, wanted->read());
    wanted.reset();
  };
  for (const char *at = text.begin(), *end = at; at < text.end(); at = end + 1) {
    end = std::find_if(at, text.end(), is_line_end);
    at = std::find_if_not(at, end, is_blank);
    const char* rest = std::find_if(at, end, is_blank);
    const std::string word = lower_case({at, rest});
    const Keyword* keyword = name.empty() ? nullptr : keyword_named(word, find_image != nullptr);
    if (word == "newmtl") {
      finish();
      name = trimmed({rest, end});
      if (is_wanted(name)) wanted = std::make_unique<Definition>();
    } else if (keyword == nullptr) {
      if (wanted && find_image && at != end) wanted->add_other({at, end}, find_image);
    } else if (const auto values = spelt_plainly(trimmed({rest, end}), keyword->values)) {
      if (wanted) wanted->add(*keyword, *values);
    } else if (first_unusable.empty()) {
      first_unusable = keyword->name;
    }
  }
  finish();
  return first_unusable;
}

}  // namespace meshgauge::obj
