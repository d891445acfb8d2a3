#include <fmt/format.h>

#include "algorithms/render/layout.h"
#include "algorithms/render/palette.h"
#include "core/geometry/summary.h"

namespace meshgauge {
namespace {

// Fills the strip from left to right, and line by line.
class LegendWriter {
 public:
  LegendWriter(const PictureLayout& layout, Picture& picture)
      : picture_(picture),
        area_(layout.legend),
        size_(layout.text_size),
        text_(picture, area_),
        next_{margin(), 1.5 * size_} {}

  void write(const Legend& legend, Rgb ink) {
    const double note_width = width_of_text(legend.note, size_);
    const bool has_more_lines = next_.y + line_height() < area_.height;
    add_words(legend.title);
    if (next_.x + note_width + margin() <= area_.width && (has_more_lines || legend.entries.size() < 2)) {
      add_text(text_, legend.note, {area_.width - margin() - note_width, next_.y}, size_);
    }
    if (has_more_lines) start_line();
    if (legend.scale) add_scale(*legend.scale);
    for (size_t done = 0; done < legend.entries.size(); ++done) {
      if (add_entry(legend.entries[done], done + 1 == legend.entries.size())) continue;
      if (!has_scale_) add_words(fmt::format("+{}", legend.entries.size() - done));
      break;
    }
    text_.paint(ink);
  }

 private:
  double margin() const { return round(1.5 * size_); }
  double line_height() const { return 2 * size_; }
  void start_line() { next_ = {margin(), next_.y + line_height()}; }

  void add_words(std::string_view words) {
    if (words.empty()) return;
    add_text(text_, words, {round(next_.x) + 0.5, floor(next_.y) + 0.5}, size_);
    next_.x += width_of_text(words, size_) + 1.6 * size_;
  }

  // Of the line's height, where the next words would go. colour_at(x, y) counts from its corner.
  template <class ColourAt>
  void add_swatch(double width, const ColourAt& colour_at) {
    const auto left = static_cast<uint32_t>(next_.x);
    const auto top = static_cast<uint32_t>(next_.y - size_);
    for (uint32_t y = 0; y < size_ + 2; ++y) {
      for (uint32_t x = 0; x < width && left + x < area_.width; ++x) {
        const size_t pixel = size_t{area_.top + top + y} * picture_.width + left + x;
        picture_.pixels[pixel] = Rgb::of(colour_at(x, y));
        if (!picture_.opacities.empty()) picture_.opacities[pixel] = UINT8_MAX;
      }
    }
    next_.x += width;
  }

  // False if there is no room.
  bool add_entry(const Legend::Entry& entry, bool is_last) {
    constexpr size_t kLongestLabel = 40;
    const std::string label =
        entry.label.size() > kLongestLabel ? entry.label.substr(0, kLongestLabel - 3) + "..." : entry.label;
    const bool is_on_last_line = has_scale_ || next_.y + line_height() >= area_.height;
    const double room_for_count = is_on_last_line && !is_last ? 4 * size_ : 0;
    if (next_.x + 2 * size_ + width_of_text(label, size_) + room_for_count > area_.width &&
        next_.x > margin()) {
      if (is_on_last_line) return false;
      start_line();
    }
    add_swatch(size_ + 2, [&](double x, double y) {
      return entry.colour.shares() * (entry.is_hatched ? palette::hatching_at(x, y) : 1);
    });
    next_.x += 0.7 * size_;
    add_words(label);
    return true;
  }

  void add_scale(const Legend::Scale& scale) {
    const double width = round(lesser(32 * size_, 0.55 * area_.width));
    const Range values{lesser(scale.ends.palest, scale.ends.darkest),
                       greater(scale.ends.palest, scale.ends.darkest)};
    const auto value_at = [&](double share) { return values.min + share * (values.max - values.min); };
    for (const double share : {0.0, 0.5, 1.0}) {
      std::string label = fmt::format("{:.4g}", value_at(share));
      if (share == 1) {
        label += (scale.unit.empty() || scale.unit == "°" ? "" : " ") + scale.unit +
                 (scale.is_open ? " or more" : "");
      }
      const double left = next_.x + share * width - lesser(share, 0.5) * width_of_text(label, size_);
      add_text(text_, label, {round(left) + 0.5, floor(next_.y + 1.8 * size_) + 0.5}, size_);
    }
    add_swatch(width, [&](double x, double /*y*/) {
      return palette::of_scale(scale.ends.share_of(value_at(x / (width - 1))));
    });
    next_.x += 3 * size_;
    has_scale_ = true;
  }

  Picture& picture_;
  Rectangle area_;
  double size_;
  CoverageMask text_;
  Vec2 next_;               // On the baseline.
  bool has_scale_ = false;  // Its numbers take the last line.
};

}  // namespace

void draw_legend(const PictureLayout& layout, Picture& picture) {
  if (layout.legend.height > 0) LegendWriter(layout, picture).write(picture.legend, layout.ink);
  for (const Panel& panel : layout.panels) {
    if (panel.label.empty()) continue;
    CoverageMask text(picture, panel.area);
    add_text(text, panel.label, {round(1.5 * layout.text_size) + 0.5, 2 * layout.text_size + 0.5},
             layout.text_size);
    text.paint(layout.ink);
  }
}

}  // namespace meshgauge
