#pragma once

#include "cli/option_kinds.h"
#include "report/inspection/use.h"

namespace meshgauge::cli {

// --for and --bed.
void bind_use(CLI::App& parser, Use& use);

}  // namespace meshgauge::cli
