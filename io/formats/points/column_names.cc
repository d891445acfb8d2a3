#include "io/formats/points/column_names.h"

#include <algorithm>
#include <string>

#include "io/text.h"

namespace meshgauge::table {
namespace {

struct UnitName {
  std::string_view words;  // In lower case, each between spaces.
  double metres;
};

constexpr auto kUnits = std::to_array<UnitName>({
    {" nm nanometre nanometer ", 1e-9},
    {" um µm μm \xB5m micron micrometre micrometer ", 1e-6},
    {" mm millimetre millimeter ", 1e-3},
    {" cm centimetre centimeter ", 1e-2},
    {" m metre meter ", 1},
    {" km kilometre kilometer ", 1e3},
    {" in inch inches ", 0.0254},
    {" ft foot feet ", 0.3048},
});

bool is_among(const std::string& word, std::string_view words) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

std::optional<double> unit_named(const std::string& word) {
  const bool is_plural = word.size() > 3 && word.ends_with('s');
  for (const UnitName& unit : kUnits) {
    if (is_among(word, unit.words) || (is_plural && is_among(word.substr(0, word.size() - 1), unit.words))) {
      return unit.metres;
    }
  }
  return std::nullopt;
}

// In lower case, and with plain brackets for those of East Asian keyboards.
std::string plain(std::string_view cell) {
  std::string text = lower_case(cell);
  for (const auto& [wide, narrow] : {std::pair<std::string_view, const char*>{"（", "("}, {"）", ")"}}) {
    if (const size_t at = text.find(wide); at != std::string::npos) text.replace(at, wide.size(), narrow);
  }
  return text;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(" _-./:,()[]"), text.size());
    if (end > 0) words.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

struct AxisName {
  size_t axis;
  bool is_bare;  // Such a column wins over one like center_x.
  std::optional<double> unit;
};

// ParaView has Points:0, a measuring program X (mm), and a script pos_x or x_mm.
std::optional<AxisName> axis_named(std::string_view cell) {
  constexpr std::string_view kFillers =
      " coord coordinate pos position point location centre center centroid in ";
  const std::string text = plain(cell);
  const size_t bracket = std::min(text.find_first_of("(["), text.size());
  std::optional<double> unit = unit_in(text.substr(bracket));
  std::vector<std::string> words = words_of(text.substr(0, bracket));
  if (words.size() == 2 && words[0] == "points" && is_among(words[1], " 0 1 2 ")) {
    return AxisName{static_cast<size_t>(words[1][0] - '0'), true, unit};
  }
  const bool is_bare = words.size() == 1;
  if (words.size() > 1 && !unit) {
    unit = unit_named(words.back());
    if (unit) words.pop_back();
  }
  std::erase_if(words, [&](const std::string& word) { return is_among(word, kFillers); });
  if (words.size() != 1 || !is_among(words[0], " x y z ")) return std::nullopt;
  return AxisName{static_cast<size_t>(words[0][0] - 'x'), is_bare, unit};
}

// Between blanks, X (mm) is still one name.
Cells names_in(std::string_view line, char separator) {
  Cells names;
  for (const std::string_view cell : cells_of(line, separator)) {
    if (separator == ' ' && !names.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      names.back() = {names.back().begin(), cell.end()};
    } else {
      names.push_back(cell);
    }
  }
  return names;
}

}  // namespace

std::optional<double> unit_in(std::string_view cell) {
  const std::vector<std::string> words = words_of(plain(cell));
  const bool is_one = words.size() == 1 || (words.size() == 2 && words[0] == "in");
  return is_one ? unit_named(words.back()) : std::nullopt;
}

std::optional<Header> header_in(std::string_view line, char separator) {
  const Cells names = names_in(line, separator);
  if (names.size() < 3) return std::nullopt;
  Header header{separator, names.size()};
  std::array<std::optional<AxisName>, 3> best;
  std::array<bool, 3> has_rival{};
  for (size_t column = 0; column < names.size(); ++column) {
    const std::optional<AxisName> name = axis_named(names[column]);
    if (!name) continue;
    std::optional<AxisName>& earlier = best.at(name->axis);
    if (earlier && earlier->is_bare && !name->is_bare) continue;
    has_rival.at(name->axis) = earlier && earlier->is_bare == name->is_bare;
    earlier = name;
    header.columns.at(name->axis) = column;
    header.units.at(name->axis) = name->unit;
  }
  header.names_axis_twice = std::ranges::max(has_rival);
  return best[0] && best[1] && best[2] ? std::optional(header) : std::nullopt;
}

}  // namespace meshgauge::table
