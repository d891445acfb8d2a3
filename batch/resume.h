// Finds where an earlier run stopped, from its output alone.
#pragma once

#include "batch/batch.h"
#include "batch/stream_output.h"
#include "report/json.h"

namespace meshgauge {

// What a command's records look like.
struct RecordFormat {
  std::string header;  // Not empty for CSV.

  // Whether this run can go on under the file's header, which may be an earlier release's.
  std::function<bool(std::string_view line)> adopt_header;

  std::function<std::optional<Json>(std::string_view text)> parse;

  // Why this run could not have written the record; empty if it could have.
  std::function<std::string(const Json& record)> objection;

  std::function<Status(const Json& record)> status;

  // Whether a file may get no record.
  bool filters = false;

  // For records that don't show the options behind them: what must come out the same when some are made
  // again. It leaves out whatever a later release may add.
  std::function<Json(const Json& record)> essence;

  // What every record starts with, so that a torn one can be told from another program's text.
  std::string_view record_start = R"({"schema":1,"file":)";
};

std::optional<Json> parse_json_record(std::string_view text);

inline Status status_of_report(const Json& record) {
  return record.contains("error") ? Status::kTrouble : Status::kFine;
}

// Whether --strict explains a difference between the record and what this run would write.
bool differs_by_strictness(const Json& record, bool strict);

// Drops from `found` the jobs that the output has done, and returns their worst status. They end where it
// does, or at the first record that blames the device. Throws a usage error, and leaves the file as it is, if
// that comes from other files or other options.
Status skip_what_is_done(StreamOutput& output, const RecordFormat& format, FoundFiles& found,
                         const Batch& batch);

}  // namespace meshgauge
