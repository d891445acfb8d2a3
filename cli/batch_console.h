#pragma once

#include "app/batch/batch.h"
#include "cli/progress.h"

namespace meshgauge::cli {

// A lone job never looks for Ctrl-C. After this, a thread does, and first sees to the outputs that are half
// done.
void watch_for_interruptions();

// Runs a batch with its messages and progress on standard error. `write` gets the outcomes in order. Ctrl-C
// ends the process after the current write, and `advice` follows what it says then.
Status run_on_console(const Batch& batch, std::span<const Job> jobs, ProgressMode progress,
                      const std::function<void(std::span<const Outcome>)>& write,
                      std::string_view advice = "");

// The same, for batches whose jobs keep their own results.
inline auto run_without_output(ProgressMode progress) {
  return [progress](const Batch& batch, std::span<const Job> jobs) {
    run_on_console(batch, jobs, progress, [](std::span<const Outcome> /*outcomes*/) {});
  };
}

}  // namespace meshgauge::cli
