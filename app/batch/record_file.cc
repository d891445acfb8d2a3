#include "app/batch/record_file.h"

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "io/text.h"
#include "report/saved_reports.h"

namespace meshgauge {
namespace {

Error refusal(const std::string& why) {
  return {ErrorCode::kUsage,
          "cannot resume: " + why +
              ". Use the files and options of the first run, or start again without --resume"};
}

// A crash can leave zeros where the last write should be.
bool may_start(std::string_view whole, std::string_view torn) {
  torn = torn.substr(0, torn.find('\0'));
  return whole.starts_with(torn) || torn.starts_with(whole);
}

// The paths whose records a run may drop or replace.
class RunScope {
 public:
  RunScope(const FileSelection& selection, const FoundFiles& found)
      : selection_(selection), folders_(found.folders.begin(), found.folders.end()) {
    for (const Job& job : found.jobs) {
      jobs_.insert(job.path);
      if (job.piped_tar || job.fault) folders_.insert(job.path.ends_with('/') ? job.path : job.path + '/');
    }
  }

  // A file that has gone from a searched folder counts too.
  bool holds(const std::string& path) const {
    if (jobs_.contains(path) || folders_.contains(path + '/')) return true;
    for (size_t slash = 0; (slash = path.find('/', slash)) != std::string::npos; ++slash) {
      const std::string folder = path.substr(0, slash + 1);
      if (folders_.contains(folder) && selection_.is_in_shard(path) && is_admitted(folder, path)) return true;
    }
    return false;
  }

 private:
  bool is_admitted(const std::string& folder, const std::string& path) const {
    return selection_.as_found_in(folder, path) ||
           selection_.matches_member(folder.substr(0, folder.size() - 1), path.substr(folder.size()));
  }

  const FileSelection& selection_;
  std::unordered_set<std::string_view> jobs_;
  std::unordered_set<std::string> folders_;  // And archives. Each ends in a slash.
};

}  // namespace

RecordFormat RecordFormat::of_json_with(std::string_view member) {
  return {.parse = [member](std::string_view text) -> std::optional<Json> {
    Json record = parse_without_parts(text);
    if (!record.is_object() || (!record.contains(member) && !record.contains("error"))) return std::nullopt;
    return std::make_optional<Json>(std::move(record));
  }};
}

void RecordFile::keep_journal(ResumeSettings settings, const RecordFormat& format,
                              const FileSelection& selection, const FoundFiles& found, Batch& batch) {
  const bool resumes = settings.resumes;
  if (resumes && !is_regular_file())
    throw Error(ErrorCode::kUsage, "--resume needs -o to name a regular file");
  if (!resumes && (!is_regular_file() || is_one_file(selection, found))) return;
  const std::string journal = journal_beside(path_);
  const Notify notify = settings.notify;
  batch.resumption = &resumption_.emplace(std::move(settings), std::span(&journal, 1), this);
  if (resumes) {
    std::error_code ignored;
    if (check_earlier_records(format, selection, found) > 0 && !std::filesystem::exists(journal, ignored))
      notify("no journal says what the earlier records were made from, so their files are measured again");
    keep_earlier_text();
  }
  resumption_->start(journal, format.header.size());
}

uint64_t RecordFile::check_earlier_records(const RecordFormat& format, const FileSelection& selection,
                                           const FoundFiles& found) const {
  // One run has one set of options, and only errors may be missing from its journal.
  constexpr uint64_t kRecordsToLookUp = 64;
  const RunScope scope(selection, found);
  bool awaits_header = !format.header.empty();
  uint64_t count = 0;
  const std::string torn = read_records(awaits_header, [&](std::string_view text) {
    if (std::exchange(awaits_header, false)) {
      if (format.adopt_header(text)) return;
      throw refusal("the output has other columns, so it was made with other options");
    }
    const Json record = format.parse(text).value_or(Json());
    std::string path;
    try {
      path = path_from_json(record.at("file"));
    } catch (const Json::exception&) {
      throw refusal("the output holds " + quote(text) + ", which is not a record of this command");
    }
    if (!scope.holds(path))
      throw refusal("the output has " + quote(path) + ", which this run doesn't choose");
    if (count++ >= kRecordsToLookUp) return;
    if (resumption_->was_made_with_other_options(path))
      throw refusal("the record of " + quote(path) + " was made with other options");
    if (const std::string field = format.field_left_out(record); !field.empty()) {
      throw refusal("the record of " + quote(path) + " has " + quote(field) +
                    ", which these options leave out");
    }
  });
  if (!may_start(awaits_header ? format.header : format.record_start, torn)) {
    throw refusal("the output ends in " + quote(torn) + ", which is not part of a record");
  }
  return count;
}

void RecordFile::finish() {
  StreamOutput::finish();
  if (resumption_) resumption_->finish();
}

}  // namespace meshgauge
