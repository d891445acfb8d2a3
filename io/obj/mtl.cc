// A pass before the library's makes up for what that gets wrong:
//
// - It cuts a name at the first space, and takes 2 KB for each material. So it gets one wanted definition at
// a
//   time, under a plain name.
// - It knows keywords in one case only.
// - It misreads 'nan', '0,5' and a lone 'Ke 2' without a word. Lines that aren't plain decimals are respelt,
// or
//   refused.
#include "io/obj/mtl.h"

#include <fmt/ranges.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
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

// The library's numbers are a few roundings off, which would show 0.7 as 0.7000000000000001.
double as_written(double value) {
  const std::string text = fmt::format("{:.{}g}", value, kTrustedDigits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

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

// The lines of one material that the library is to read.
class Definition {
 public:
  bool says_anything() const { return has_emission_ || has_colour_; }

  void add(const Keyword& keyword, const std::string& values) {
    const bool is_emission = keyword.name == kEmission.name;
    // The first emission that isn't zero counts.
    if (is_emission && (has_emission_ || values.find_first_of("123456789") == std::string::npos)) return;
    has_emission_ = has_emission_ || is_emission;
    has_colour_ = has_colour_ || keyword.name == "Kd";
    lines_ += fmt::format("{} {}\n", keyword.name, values);
  }

  Material read() const {
    std::istringstream text("newmtl only\n" + lines_);
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> materials;
    std::string remarks;
    tinyobj::LoadMtl(&numbers, &materials, &text, &remarks, &remarks);
    const tinyobj::material_t& own = materials.at(0);
    Material material;
    if (has_emission_) {
      material.emission =
          Vec3{as_written(own.emission[0]), as_written(own.emission[1]), as_written(own.emission[2])};
    }
    if (has_colour_) material.colour = Rgba::from_levels(vector_from(own.diffuse), own.dissolve);
    return material;
  }

 private:
  std::string lines_;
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
  Definition definition;
  const auto finish = [&] {
    if (definition.says_anything() && is_wanted(name)) take(name, definition.read());
    definition = {};
  };
  for (const char *at = text.begin(), *end = at; at < text.end(); at = end + 1) {
    end = std::find_if(at, text.end(), is_line_end);
    at = std::find_if_not(at, end, is_blank);
    const char* rest = std::find_if(at, end, is_blank);
    const std::string word = lower_case({at, rest});
    if (word == "newmtl") {
      finish();
      name = trimmed({rest, end});
    }
    const Keyword* keyword = keyword_named(word, keep_colours);
    if (keyword == nullptr || name.empty()) continue;
    if (const auto values = spelt_plainly(trimmed({rest, end}), keyword->values)) {
      definition.add(*keyword, *values);
    } else if (first_unusable.empty()) {
      first_unusable = keyword->name;
    }
  }
  finish();
  return first_unusable;
}

}  // namespace meshgauge::obj
