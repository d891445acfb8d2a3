#pragma once

#include <string_view>

#include "core/host_buffer.h"
#include "core/warnings.h"

namespace meshgauge::xml {

// The numbers of an XML text that starts on `line`, with blanks or line ends between them.
HostBuffer<double> read_number_list(std::string_view text, Line line, Warnings& warnings);

}  // namespace meshgauge::xml
