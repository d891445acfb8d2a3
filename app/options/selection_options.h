// The options that choose among files.
#pragma once

#include "app/batch/paths.h"
#include "app/options/option_kinds.h"

namespace meshgauge {

// PATH, and the options that choose among files.
void bind_selection(CLI::App& parser, FileSelection& selection);

// Of those, --include, --exclude and --shard.
void bind_filters(CLI::App& parser, FileSelection& selection);

}  // namespace meshgauge
