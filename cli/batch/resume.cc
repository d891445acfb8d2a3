#include "cli/batch/resume.h"

#include <algorithm>

#include "io/text.h"

namespace meshgauge::cli {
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

// Once a GPU is missing or has faulted, every later file fails too, through no fault of its own.
bool blames_the_device(const Json& record) {
  if (!record.contains("error")) return false;
  const auto code = record["error"].at("code").get<std::string>();
  return code == name_of(ErrorCode::kNoDevice) || code == name_of(ErrorCode::kDeviceFault);
}

// A job's number, and the hash of the text that the earlier run wrote for it.
using Claim = std::pair<size_t, size_t>;

size_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

// Measures some files again, for what their records, or the lack of one, can't show.
void spot_check(const std::vector<Claim>& claims, std::span<const Job> jobs, const Batch& batch) {
  constexpr size_t kChecks = 32;
  for (size_t at = 0; at < claims.size(); at += divide_up(claims.size(), kChecks)) {
    const Job& job = jobs[claims[at].first];
    if (hash_of(batch.process(job).text) != claims[at].second) {
      throw refusal("the earlier run treated " + quote(job.path) + " differently");
    }
  }
}

}  // namespace

std::optional<Json> parse_json_record(std::string_view text) {
  Json record = Json::parse(text, nullptr, false);
  if (!record.is_object()) return std::nullopt;
  return record;
}

ResumePoint find_resume_point(StreamOutput& output, const RecordFormat& format, std::span<const Job> jobs,
                              const Batch& batch) {
  const bool is_csv = !format.header.empty();
  bool awaits_header = is_csv;
  ResumePoint point;
  std::vector<Claim> claims;
  // From here on records are still held against this run, but then dropped.
  std::optional<size_t> first_retried;
  uint64_t retried_bytes = 0;
  const auto take = [&](const Json& record) {
    const std::string path = path_from_json(record.at("file"));
    for (; format.filters && point.jobs_done < jobs.size() && jobs[point.jobs_done].path != path;
         ++point.jobs_done) {
      claims.emplace_back(point.jobs_done, hash_of(""));
    }
    if (point.jobs_done == jobs.size()) {
      throw refusal("the output has " + quote(path) + ", which is not among the remaining files");
    }
    if (jobs[point.jobs_done].path != path) {
      throw refusal("the output has " + quote(path) + " where this run has " +
                    quote(jobs[point.jobs_done].path));
    }
    if (const std::string why = format.objection(record); !why.empty()) {
      throw refusal("the record of " + quote(path) + " was made with other options (" + why + ")");
    }
    if (!first_retried && blames_the_device(record)) first_retried = point.jobs_done;
    if (!first_retried) point.worst = std::max(point.worst, format.status(record));
    ++point.jobs_done;
  };
  const std::string torn = output.read_records(is_csv, [&](std::string_view text) {
    if (std::exchange(awaits_header, false)) {
      if (std::string(text) + '\n' != format.header) {
        throw refusal("the output has other columns, so it was made with other options");
      }
      return;
    }
    try {
      take(format.parse(text).value_or(Json()));
      if (first_retried) retried_bytes += text.size() + 1;
      if (format.repeats_some) claims.emplace_back(point.jobs_done - 1, hash_of(std::string(text) + '\n'));
    } catch (const Json::exception&) {
      throw refusal("the output holds " + quote(text) + ", which is not a record in this format");
    }
  });
  const std::string record_start = is_csv ? "1," : R"({"schema":1,"file":)";
  if (!may_start(awaits_header ? format.header : record_start, torn)) {
    throw refusal("the output ends in " + quote(torn) + ", which is not part of a record");
  }
  point.jobs_done = first_retried.value_or(point.jobs_done);
  std::erase_if(claims, [&](const Claim& claim) { return claim.first >= point.jobs_done; });
  spot_check(claims, jobs, batch);
  output.forget(retried_bytes);
  return point;
}

}  // namespace meshgauge::cli
