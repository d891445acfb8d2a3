#pragma once

#include <string_view>

#include "core/instructions.h"
#include "io/formats/obj/grammar.h"
#include "io/lines/collector.h"

namespace meshgauge::obj {

// Gives what parse_chunk() would. With AVX2, the forms of line that most files consist of take a short cut.
void collect_chunk(std::string_view text, Collector& collector, Instructions instructions);

}  // namespace meshgauge::obj
