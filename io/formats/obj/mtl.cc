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
constexpr std::array<Keyword, 4> kKeywords{{kEmission, {"Kd", 3}, {"d", 1}, {"Tr", 1}}};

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
  bool says_anything() const { return !lines_.empty(); }

  void add_other(std::string_view lower_word, std::string_view line) {
    has_more_ = has_more_ || (lower_word != "map_kd" && !lower_word.starts_with('#'));
    add_as_it_is(line);
  }

  void add(const Keyword& keyword, const std::string& values) {
    const bool is_emission = keyword.name == kEmission.name;
    // The first emission that isn't zero counts.
    if (is_emission && (has_emission_ || values.find_first_of("123456789") == std::string::npos)) return;
    // Scanners' programs take Tr for the opacity, and write 1. Nobody means a model to be invisible by that.
    if (keyword.name == "Tr" && as_number(values) >= 1) return;
    has_emission_ = has_emission_ || is_emission;
    has_colour_ = has_colour_ || keyword.name == "Kd";
    add_as_it_is(fmt::format("{} {}", keyword.name, values));
  }

  Material read() const {
    std::istringstream text("newmtl only\n" + lines_);
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> materials;
    std::string remarks;
    tinyobj::LoadMtl(&numbers, &materials, &text, &remarks, &remarks);
    const tinyobj::material_t& own = materials.at(0);
    Material material{.texture = own.diffuse_texname, .has_more = has_more_};
    if (has_emission_) {
      material.emission =
          Vec3{as_written(own.emission[0]), as_written(own.emission[1]), as_written(own.emission[2])};
    }
    if (has_colour_) material.colour = Rgba::from_levels(vector_from(own.diffuse), own.dissolve);
    return material;
  }

 private:
  void add_as_it_is(std::string_view line) { lines_.append(line) += '\n'; }

  std::string lines_;
  bool has_more_ = false;
  bool has_emission_ = false;
  bool has_colour_ = false;
};

const Keyword* keyword_named(const std::string& lower_word, bool keep_colours) {
  const auto known = std::span(kKeywords).first(keep_colours ? kKeywords.size() : 1);
  const auto found =
      std::ranges::find(known, lower_word, [](const Keyword& each) { return lower_case(each.name); });
  return found == known.end() ? nullptr : &*found;
}

}  // namespace

std::string_view read_mtl(std::string_view text, bool keep_colours,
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
    const Keyword* keyword = name.empty() ? nullptr : keyword_named(word, keep_colours);
    if (word == "newmtl") {
      finish();
      name = trimmed({rest, end});
      if (is_wanted(name)) wanted = std::make_unique<Definition>();
    } else if (keyword == nullptr) {
      if (wanted && keep_colours && at != end) wanted->add_other(word, {at, end});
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
