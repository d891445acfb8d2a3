// A small font of strokes, so that a legend needs no file.
#include <algorithm>

#include "algorithms/render/canvas.h"

namespace meshgauge {
namespace {

// Each stroke is a run of points, as a digit for x and one for y. The baseline is at 2, small letters reach
// 6, and tall ones 8.
std::string_view strokes_of(char letter) {
  static constexpr auto kGlyphs = std::to_array<std::pair<char, std::string_view>>({
      {'a', "16364542 441403123243"},
      {'b', "0802 0516364543321203"},
      {'c', "4536160503123243"},
      {'d', "4842 4536160503123243"},
      {'e', "044445361605031242"},
      {'f', "38281712 0636"},
      {'g', "46413010 4536160503123243"},
      {'h', "0802 0516364542"},
      {'i', "0602 0808"},
      {'j', "161100 1818"},
      {'k', "0802 3603 1432"},
      {'l', "080312"},
      {'m', "0602 0516263532 3546566562"},
      {'n', "0602 0516364542"},
      {'o', "160503123243453616"},
      {'p', "0600 0516364543321203"},
      {'q', "4640 4536160503123243"},
      {'r', "0602 051636"},
      {'s', "4616051434433202"},
      {'t', "18132232 0636"},
      {'u', "0603123243 4642"},
      {'v', "062246"},
      {'w', "0612355266"},
      {'x', "0642 0246"},
      {'y', "0622 461000"},
      {'z', "06460242"},
      {'0', "180703123243473818"},
      {'1', "072822"},
      {'2', "07183847460242"},
      {'3', "07183847463525 354443321203"},
      {'4', "32380444"},
      {'5', "480806364543321203"},
      {'6', "38180703123243443505"},
      {'7', "084812"},
      {'8', "15060718384746351504031232434435"},
      {'9', "12324347381807061545"},
      {'A', "022842 1434"},
      {'B', "02083847463505 3544433202"},
      {'.', "0202"},
      {',', "1201"},
      {'-', "0434"},
      {'+', "0444 2622"},
      {'%', "0248 0707 4343"},
      {'^', "1807162718"},
      {'<', "470543"},
      {'>', "074503"},
      {':', "0202 0505"},
      {'_', "0141"},
      {'(', "18070312"},
      {')', "08171302"},
      {'/', "0238"},
      {'=', "0343 0545"},
      {' ', ""},
      {'?', "07183847462524 2222"},
  });
  const auto find = [](char wanted) {
    return std::ranges::find(kGlyphs, wanted, &std::pair<char, std::string_view>::first);
  };
  const auto* glyph = find(letter);
  if (glyph == kGlyphs.end() && letter >= 'A' && letter <= 'Z')
    glyph = find(static_cast<char>(letter - 'A' + 'a'));
  return (glyph == kGlyphs.end() ? kGlyphs.back() : *glyph).second;
}

// Calls visit(from, to) for each piece of a stroke, from the start of the baseline, and returns the width.
template <class Visit>
double trace(std::string_view text, double size, const Visit& visit) {
  constexpr double kSpacing = 1.9;
  const Vec2 unit{size / 6 * 0.82, size / 6};
  double left = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_degree = text.substr(at).starts_with("°");
    if ((text[at] & 0xC0) == 0x80) continue;  // The rest of a letter in UTF-8.
    if (text[at] == '.') left += 0.6;
    const std::string_view strokes = strokes_of(is_degree ? '^' : text[at]);
    double width = strokes.empty() ? 1.5 : 0;
    const auto point_at = [&](size_t digit) {
      width = greater(width, 1.0 * (strokes[digit] - '0'));
      return Vec2{(left + strokes[digit] - '0') * unit.x, ('2' - strokes[digit + 1]) * unit.y};
    };
    for (size_t digit = 0; digit + 2 < strokes.size(); digit += strokes[digit + 2] == ' ' ? 3 : 2) {
      if (strokes[digit + 2] != ' ') visit(point_at(digit), point_at(digit + 2));
    }
    left += width + kSpacing + (text[at] == '.' ? 0.4 : 0);
  }
  return left * unit.x;
}

}  // namespace

void add_text(CoverageMask& mask, std::string_view text, Vec2 start, double size) {
  trace(text, size, [&](Vec2 from, Vec2 to) {
    const double radius = size / (from == to ? 11 : 16);
    mask.add_line({start.x + from.x, start.y + from.y}, {start.x + to.x, start.y + to.y}, radius);
  });
}

double width_of_text(std::string_view text, double size) {
  return trace(text, size, [](Vec2, Vec2) {});
}

}  // namespace meshgauge
