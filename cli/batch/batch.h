// Measures a list of files, with progress, and stops cleanly on Ctrl-C.
#pragma once

#include <span>

#include "api/engine.h"
#include "cli/batch/paths.h"
#include "cli/batch/progress.h"
#include "cli/batch/scheduler.h"

namespace meshgauge::cli {

struct Batch {
  Engine& engine;
  LoadOptions load;
  Request request;
  ProgressMode progress = ProgressMode::kNever;

  // Turns a job's report or error record into its outcome. Runs on any thread.
  std::function<Outcome(const Job& job, Json record)> render;

  // Gets the outcomes in input order, a few at a time.
  std::function<void(std::span<const Outcome> outcomes)> write;

  // What to tell someone who has pressed Ctrl-C.
  std::string advice;

  // Throws only if there is no memory even for an error record.
  Outcome process(const Job& job, unsigned threads = 0, std::atomic<uint64_t>* bytes_read = nullptr) const;

  // Returns the worst status.
  Status run(std::span<const Job> jobs) const;
};

}  // namespace meshgauge::cli
