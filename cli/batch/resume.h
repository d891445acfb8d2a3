// Finds where an earlier run stopped, from its output alone.
#pragma once

#include "cli/batch/batch.h"
#include "cli/batch/stream_output.h"

namespace meshgauge::cli {

// What a command's records look like.
struct RecordFormat {
  std::string header;  // Not empty for CSV.
  std::function<std::optional<Json>(std::string_view text)> parse;

  // Why this run could not have written the record; empty if it could have.
  std::function<std::string(const Json& record)> objection;

  std::function<Status(const Json& record)> status;

  // Whether a file may get no record.
  bool filters = false;

  // Whether to make some records again and compare, because they don't show the options behind them.
  bool repeats_some = false;
};

std::optional<Json> parse_json_record(std::string_view text);

struct ResumePoint {
  size_t jobs_done = 0;
  Status worst = Status::kFine;
};

// That is the end, or the first record that blames the device. Throws a usage error, and leaves the file as
// it is, if that comes from other files or other options.
ResumePoint find_resume_point(StreamOutput& output, const RecordFormat& format, std::span<const Job> jobs,
                              const Batch& batch);

}  // namespace meshgauge::cli
