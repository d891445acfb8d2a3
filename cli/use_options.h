#pragma once

#include "app/backends/backend.h"
#include "cli/option_kinds.h"
#include "report/inspection/use.h"

namespace meshgauge::cli {

// --for and --bed.
void bind_use(CLI::App& parser, IntendedUse& use);

// The use of a mesh that was read with these options, which the commands that findings suggest repeat.
// `file` is that of its report.
IntendedUse as_read_with(IntendedUse use, const LoadOptions& load,
                         const std::optional<FileReport>& file = std::nullopt);

}  // namespace meshgauge::cli
