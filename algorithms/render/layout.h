// Where the views and the legend go in a picture, and from where each view looks.
#pragma once

#include "algorithms/render/canvas.h"

namespace meshgauge {

// To the right, up, and towards a viewer in front.
Axes front_view(UpAxis up);

struct Panel {
  Rectangle area;
  Axes axes;
  std::string_view label;  // Only on a sheet.
};

struct PictureLayout {
  PictureLayout(const PictureRequest& request, UpAxis up);

  double text_size;
  Rgb ink;
  Rectangle legend;  // Of no height where the picture is too small for one.
  std::vector<Panel> panels;
};

// Also the panels' labels.
void draw_legend(const PictureLayout& layout, Picture& picture);

}  // namespace meshgauge
