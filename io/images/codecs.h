// Recognises images, and decodes PNG and JPEG with their libraries.
#pragma once

#include "mesh/texture.h"

namespace meshgauge {

// Sets the image's format, sides and decoder from its bytes, and leaves them blank if it is none that is
// known.
void recognise_image(std::string_view bytes, Image& image);

}  // namespace meshgauge
