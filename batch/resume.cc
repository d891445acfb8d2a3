#include "batch/resume.h"

#include <algorithm>
#include <map>

#include "batch/piped_tar.h"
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

// Once a GPU is missing or has faulted, or the disk is full, every later file fails too, through no fault of
// its own.
bool blames_the_machine(const Json& record) {
  if (!record.contains("error")) return false;
  const auto code = record["error"].at("code").get<std::string>();
  return code == name_of(ErrorCode::kNoDevice) || code == name_of(ErrorCode::kDeviceFault) ||
         code == name_of(ErrorCode::kUnwritable);
}

// Follows an output's records through the jobs.
class Replay {
 public:
  Replay(const RecordFormat& format, const FoundFiles& found)
      : format_(format),
        found_(found),
        jobs_(found.jobs),
        is_done_(jobs_.size()),
        archives_(found.folders.begin(), found.folders.end()) {
    for (const Job& job : jobs_) {
      if (job.piped_tar) piped_tars_.push_back(job.piped_tar.get());
      if (job.fault) faulty_.insert(job.path);
      if (found_.is_in_repeated_folder(job.path)) chosen_in_repeated_folders_.insert(job.path);
    }
  }

  void take(const Json& record, size_t bytes) {
    const std::string path = path_from_json(record.at("file"));
    // From there on records are still held against this run, but then dropped.
    is_dropping_ = is_dropping_ || blames_the_machine(record);
    const std::optional<size_t> job = job_of(path);
    if (const std::string why = format_.objection(record); !why.empty()) {
      throw refusal("the record of " + quote(path) + " was made with other options (" + why + ")");
    }
    if (is_dropping_) {
      dropped_bytes += bytes;
      return;
    }
    worst = std::max(worst, format_.status(record));
    if (!job) return;
    is_done_[*job] = true;
    if (format_.essence && !record.contains("error")) claims_.push_back({*job, hash_of_essence(record)});
  }

  // Measures some files again, for what their records, or the lack of one, can't show.
  void spot_check(const Batch& batch) const {
    constexpr size_t kChecks = 32;
    bool any_was_measured = false;
    for (size_t at = 0; at < claims_.size(); at += divide_up(claims_.size(), kChecks)) {
      const Outcome outcome = batch.process(jobs_[claims_[at].job]);
      // An error shows no rule, and a later release may refuse what an earlier one misread.
      if (outcome.status == Status::kTrouble) continue;
      any_was_measured = true;
      if (!outcome.was_corrected && !bears_out(claims_[at], outcome.text)) {
        throw treated_differently(claims_[at]);
      }
    }
    if (!any_was_measured && format_.essence && claims_.size() > 1) throw treated_differently(claims_[0]);
  }

  bool is_done(size_t job) const { return is_done_[job]; }

  Status worst = Status::kFine;
  uint64_t dropped_bytes = 0;

 private:
  struct EarlierOutcome {
    size_t job;
    std::optional<size_t> essence;  // None if the job got no record.
  };

  size_t hash_of_essence(const Json& record) const {
    return std::hash<std::string>()(format_.essence(record).dump());
  }

  bool bears_out(const EarlierOutcome& claim, const std::string& text) const {
    if (!claim.essence || text.empty()) return !claim.essence && text.empty();
    // A record is parsed without its line end.
    return hash_of_essence(format_.parse(std::string_view(text).substr(0, text.size() - 1)).value()) ==
           claim.essence;
  }

  Error treated_differently(const EarlierOutcome& claim) const {
    return refusal("the earlier run treated " + quote(jobs_[claim.job].path) +
                   " differently, or the file has changed");
  }

  // Nothing for a record that this run wouldn't write, but that may stay.
  std::optional<size_t> job_of(const std::string& path) {
    if (const auto late = put_off_.find(path); late != put_off_.end()) return put_off_.extract(late).mapped();
    if (std::ranges::any_of(piped_tars_, [&](PipedTar* tar) { return tar->leave_out(path); })) {
      return std::nullopt;
    }
    // Release 0.1.0 refused an archive, and its meshes are yet to be done.
    if (archives_.contains(path + '/') && !faulty_.contains(path)) return std::nullopt;
    // Release 0.1.0 chose a folder's files again by each link to it.
    if (found_.is_in_repeated_folder(path) && !chosen_in_repeated_folders_.contains(path)) {
      return std::nullopt;
    }
    for (; next_ < jobs_.size() && jobs_[next_].path != path; ++next_) {
      // An earlier release didn't choose it. It is done when the run goes on, so its record may come late.
      if (jobs_[next_].is_new) {
        put_off_.emplace(jobs_[next_].path, next_);
      } else if (!format_.filters) {
        throw refusal("the output has " + quote(path) + " where this run has " + quote(jobs_[next_].path));
      } else if (!is_dropping_) {
        is_done_[next_] = true;
        claims_.push_back({next_});
      }
    }
    if (next_ == jobs_.size()) {
      throw refusal("the output has " + quote(path) + ", which is not among the remaining files");
    }
    return next_++;
  }

  const RecordFormat& format_;
  const FoundFiles& found_;
  std::span<const Job> jobs_;
  std::vector<bool> is_done_;
  std::set<std::string_view> chosen_in_repeated_folders_;
  size_t next_ = 0;
  std::multimap<std::string_view, size_t> put_off_;
  std::vector<PipedTar*> piped_tars_;
  std::set<std::string_view> archives_;  // Named ones, with a slash. Folders are among them.
  std::set<std::string_view> faulty_;
  std::vector<EarlierOutcome> claims_;
  bool is_dropping_ = false;
};

}  // namespace

std::optional<Json> parse_json_record(std::string_view text) {
  Json record = parse_without_parts(text);
  if (!record.is_object()) return std::nullopt;
  return record;
}

bool differs_by_strictness(const Json& record, bool strict) {
  if (record.contains("error")) return !strict && record["error"].at("code") == name_of(ErrorCode::kStrict);
  return strict && !record.value("warnings", Json()).empty();
}

Status skip_what_is_done(StreamOutput& output, const RecordFormat& format, FoundFiles& found,
                         const Batch& batch) {
  const bool is_csv = !format.header.empty();
  bool awaits_header = is_csv;
  Replay replay(format, found);
  const std::string torn = output.read_records(is_csv, [&](std::string_view text) {
    if (std::exchange(awaits_header, false)) {
      if (format.adopt_header(text)) return;
      throw refusal("the output has other columns, so it was made with other options");
    }
    try {
      replay.take(format.parse(text).value_or(Json()), text.size() + 1);
    } catch (const Json::exception&) {
      throw refusal("the output holds " + quote(text) + ", which is not a record in this format");
    }
  });
  if (!may_start(awaits_header ? format.header : format.record_start, torn)) {
    throw refusal("the output ends in " + quote(torn) + ", which is not part of a record");
  }
  replay.spot_check(batch);
  output.forget(replay.dropped_bytes);
  std::vector<Job> remaining;
  for (size_t job = 0; job < found.jobs.size(); ++job) {
    if (!replay.is_done(job)) remaining.push_back(std::move(found.jobs[job]));
  }
  found.jobs = std::move(remaining);
  return replay.worst;
}

}  // namespace meshgauge
