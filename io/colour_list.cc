#include "io/colour_list.h"

#include <algorithm>

#include "io/number.h"

namespace meshgauge {

void ColourList::set(size_t index, std::span<const double> levels) {
  if (levels.size() != 3 && levels.size() != 4) return;
  MG_ASSERT(index >= levels_.size());
  levels_.resize(index + 1, kUnset);
  for (size_t channel = 0; channel < levels.size(); ++channel) {
    const double level = levels[channel] > 0 ? lesser(levels[channel], 1e30) : 0;
    levels_[index][channel] = static_cast<float>(level);
    highest_ = greater(highest_, level);
  }
}

void ColourList::set_from_text(size_t index, std::string_view text, size_t skipped) {
  std::array<double, 5> levels{};
  size_t count = 0;
  const auto parts_numbers = [](char letter) { return is_space(letter) || letter == '\\'; };
  for (const char* at = text.begin(); count < skipped + levels.size(); ++count) {
    at = std::find_if_not(at, text.end(), parts_numbers);
    if (at == text.end()) break;
    const SpelledNumber number = read_number(at, number_tables());
    if (number.spelling == Spelling::kNotANumber) break;
    if (count >= skipped) levels[count - skipped] = number.value;
    at = std::min(number.end, text.end());
  }
  if (count > skipped) set(index, std::span(levels).first(count - skipped));
}

void ColourList::append(size_t first, const ColourList& later) {
  if (later.levels_.empty()) return;
  levels_.resize(first, kUnset);
  levels_.insert(levels_.end(), later.levels_.begin(), later.levels_.end());
  highest_ = greater(highest_, later.highest_);
}

HostBuffer<Rgba> ColourList::finish(size_t count, std::optional<double> full) const {
  if (levels_.empty()) return {};
  // Filters that sharpen leave shares a little over 1, and no picture is darker than 2 of 255 throughout.
  const double scale = full.value_or(highest_ >= 2 ? 255 : 1);
  HostBuffer<Rgba> colours;
  colours.resize(count, {});
  for (size_t index = 0; index < lesser(count, levels_.size()); ++index) {
    colours[index] = Rgba::from_levels(vector_from(levels_[index].data()), levels_[index][3], scale);
  }
  return colours;
}

}  // namespace meshgauge
