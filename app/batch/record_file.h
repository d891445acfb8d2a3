// The output of a command that writes one record for each mesh, with the journal that lets a later run resume
// it.
#pragma once

#include "app/batch/batch.h"
#include "app/batch/resume.h"
#include "report/json.h"

namespace meshgauge {

// What a command's records look like, so that another's file isn't taken for its own.
struct RecordFormat {
  std::string header;  // Not empty for CSV.

  // Whether the line is the header of this run's columns, as this or an earlier release has them.
  std::function<bool(std::string_view line)> adopt_header;

  // Nothing for a text that is no record of this command.
  std::function<std::optional<Json>(std::string_view text)> parse;

  // What every record starts with, so that a torn one can be told from another program's text.
  std::string_view record_start = R"({"schema":1,"file":)";

  // A field of the record that this run's options leave out, or else nothing. Where no journal has the
  // earlier options, this keeps a slip in them from dropping what was measured.
  std::function<std::string(const Json& record)> field_left_out = [](const Json& /*record*/) { return ""; };

  // For JSON records that, unless they are errors, have a member of this name.
  static RecordFormat of_json_with(std::string_view member);
};

class RecordFile : public StreamOutput {
 public:
  explicit RecordFile(const std::optional<std::string>& path)
      : StreamOutput(path), path_(path.value_or("-")) {}

  // Call before start(), to keep a journal of the batch. When resuming, it throws a usage error, and leaves
  // the file as it is, if that holds the records of another command, of other files or of other options.
  void keep_journal(ResumeSettings settings, const RecordFormat& format, const FileSelection& selection,
                    const FoundFiles& found, Batch& batch);

  void finish();

 private:
  // Returns how many records there are.
  uint64_t check_earlier_records(const RecordFormat& format, const FileSelection& selection,
                                 const FoundFiles& found) const;

  std::string path_;
  std::optional<Resumption> resumption_;
};

}  // namespace meshgauge
