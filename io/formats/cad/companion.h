// meshgauge-cad, which reads STEP and IGES in a process of its own.
#pragma once

#include "io/bytes/source.h"
#include "io/formats/cad/protocol.h"

namespace meshgauge::cad {

// Empty if it isn't installed.
const std::string& companion_path();

// Any number of threads may call it. Each gets a process, which then waits for the next call. Throws if that
// crashes, hangs or takes too much memory.
Reply ask_companion(Request request, const Source& file);

}  // namespace meshgauge::cad
