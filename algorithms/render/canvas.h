// Draws lines and letters onto a picture, on the host. Places are in pixels from the top left corner.
#pragma once

#include "algorithms/render/picture.h"

namespace meshgauge {

struct Rectangle {
  uint32_t left, top, width, height;
};

// Collects shapes with smooth edges, and then paints them in one colour, so that overlaps are no darker.
class CoverageMask {
 public:
  // Places count from the area's corner, and nothing is drawn beyond it.
  CoverageMask(Picture& picture, const Rectangle& area);

  void add_line(Vec2 from, Vec2 to, double radius, double opacity = 1);
  void add_ring(Vec2 center, double radius, double thickness);

  // It is then empty again.
  void paint(Rgb colour);

 private:
  template <class CoverAt>
  void cover(Vec2 low, Vec2 high, const CoverAt& cover_at);

  Picture& picture_;
  Rectangle area_;
  std::vector<uint8_t> cover_;
  std::vector<uint32_t> touched_;
};

// Capitals and digits are `size` high. `start` is on the baseline. Letters beyond ASCII become question
// marks.
void add_text(CoverageMask& mask, std::string_view text, Vec2 start, double size);
double width_of_text(std::string_view text, double size);

}  // namespace meshgauge
