#pragma once

#include "cli/console.h"

namespace meshgauge::cli {

// Parses the arguments and runs the command that they name.
Status run_command_line(int argc, const char* const* argv);

}  // namespace meshgauge::cli
