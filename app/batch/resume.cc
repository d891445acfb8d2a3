#include "app/batch/resume.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/version.h"
#include "io/named_folders.h"
#include "io/text.h"
#include "report/json.h"

namespace meshgauge {
namespace {

Json json_of_marks(const std::map<std::string, uint64_t>& marks) {
  Json list = Json::array();
  for (const auto& [name, mark] : marks) list.emplace_back(path_json(name))["mark"] = mark;
  return list;
}

template <class MarkOf>
bool are_unchanged(const Json& marks, const MarkOf& mark_of) {
  return std::ranges::all_of(
      marks, [&](const Json& each) { return each.at("mark") == mark_of(path_from_json(each)); });
}

uint64_t checksum_of_folders(const Job& job) { return job.named_folders ? job.named_folders->checksum() : 0; }

}  // namespace

// A line of the journal is the array [offset, receipt].
struct Resumption::Entry {
  uint64_t offset;  // Of its record, in a file of records.
  Json receipt;
};

Resumption::Resumption(ResumeSettings settings, std::span<const std::string> earlier_journals,
                       const StreamOutput* records)
    : settings_(std::move(settings)), records_(records) {
  if (!settings_.resumes) return;
  for (const std::string& path : earlier_journals) earlier_.add(path);
}

std::optional<Resumption::Entry> Resumption::entry_of(const std::string& path) const {
  const std::optional<std::string> line = earlier_.find(checksum_of(path));
  if (!line) return std::nullopt;
  try {
    Json parts = Json::parse(*line);
    Entry entry{parts.at(0), std::move(parts.at(1))};
    if (entry.receipt.at("release") != kVersion || path_from_json(entry.receipt) != path) return std::nullopt;
    return entry;
  } catch (const Json::exception&) {
    return std::nullopt;  // It is torn.
  }
}

std::optional<std::string> Resumption::text_of(const Entry& entry) const {
  const Json& record = entry.receipt.at("record");
  if (records_ == nullptr) return record.get<std::string>();
  return records_->earlier_text(entry.offset, record.at("bytes"), record.at("checksum"));
}

bool Resumption::was_made_with_other_options(const std::string& path) const {
  try {
    const std::optional<Entry> entry = entry_of(path);
    return entry && entry->receipt.at("options") != settings_.options &&
           !text_of(*entry).value_or("").empty();
  } catch (const Json::exception&) {
    return false;
  }
}

std::optional<Resumption::Entry> Resumption::valid_entry_of(const Job& job) const {
  std::optional<Entry> entry = job.fault ? std::nullopt : entry_of(job.path);
  if (!entry) return std::nullopt;
  try {
    const Json& receipt = entry->receipt;
    const auto of_member = [&](const std::string& member) {
      return job.origin && job.origin->archive ? checksum_of_member(*job.origin, member) : 0;
    };
    const bool is_valid = receipt.at("options") == settings_.options &&
                          receipt.at("context") == checksum_of(settings_.context_of(job)) &&
                          (!receipt.contains("folders") || receipt["folders"] == checksum_of_folders(job)) &&
                          are_unchanged(receipt.at("files"), stamp_of_file) &&
                          are_unchanged(receipt.value("members", Json::array()), of_member);
    return is_valid ? entry : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;  // Doing the job again will meet the fault, if it is one.
  }
}

bool Resumption::can_recall(const Job& job) const { return valid_entry_of(job).has_value(); }

std::optional<Outcome> Resumption::recall(const Job& job) const {
  const std::optional<Entry> entry = valid_entry_of(job);
  if (!entry) return std::nullopt;
  try {
    std::optional<std::string> text = text_of(*entry);
    if (!text) return std::nullopt;
    Outcome outcome{std::move(*text), entry->receipt.value("message", ""),
                    entry->receipt.at("status").get<Status>()};
    if (outcome.status > Status::kTrouble) return std::nullopt;
    if (records_ != nullptr) outcome.receipt = entry->receipt.dump();
    outcome.earlier_offset = entry->offset;
    settings_.revive(outcome);
    return outcome;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void Resumption::remember(const Job& job, const Dependencies& dependencies, Outcome& outcome) {
  if (outcome.blames_the_machine()) has_machine_failed_ = true;
  // A file may be unreadable only for now. A command that writes files also fails for what lies in their way.
  const bool is_worth_retrying =
      outcome.blames_the_machine() ||
      (outcome.error && (records_ == nullptr || outcome.error->code() == ErrorCode::kUnreadable));
  if (!journal_ || is_worth_retrying || !dependencies.are_complete || dependencies.files.empty()) return;
  Json receipt = path_json(job.path);
  receipt["release"] = kVersion;
  receipt["options"] = settings_.options;
  receipt["context"] = checksum_of(settings_.context_of(job));
  receipt["files"] = json_of_marks(dependencies.files);
  if (!dependencies.members.empty()) receipt["members"] = json_of_marks(dependencies.members);
  if (dependencies.on_named_folders) receipt["folders"] = checksum_of_folders(job);
  receipt["status"] = outcome.status;
  if (!outcome.message.empty()) receipt["message"] = as_utf8(outcome.message);
  if (records_ == nullptr) {
    receipt["record"] = outcome.text;
    journal_->append(JournalWriter::line(checksum_of(job.path), fmt::format("[0,{}]", receipt.dump())));
  } else {
    receipt["record"] = {{"bytes", outcome.text.size()}, {"checksum", checksum_of(outcome.text)}};
    outcome.receipt = receipt.dump();
  }
}

void Resumption::start(const std::string& journal, uint64_t offset) {
  offset_ = offset;
  // A file of records starts anew, but a folder keeps the results of other runs.
  if (!settings_.resumes && records_ != nullptr) unlink(journal.c_str());
  if (journal_.emplace(journal).is_open()) return;
  if (settings_.resumes) {
    const Error cause = errno_error(ErrorCode::kUnwritable, "cannot write " + printable(journal));
    settings_.notify(fmt::format("{}, so the next --resume will start from the beginning", cause.what()));
  }
  journal_.reset();
}

void Resumption::note_written(std::span<const Job> jobs, std::span<const Outcome> outcomes) {
  if (!journal_) return;
  std::string lines;
  for (size_t index = 0; index < jobs.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    if (!outcome.receipt.empty() && outcome.earlier_offset != offset_) {
      lines += JournalWriter::line(checksum_of(jobs[index].path),
                                   fmt::format("[{},{}]", offset_, outcome.receipt));
    }
    offset_ += outcome.text.size();
  }
  journal_->append(lines);
}

void Resumption::finish() {
  if (!journal_) return;
  std::error_code ignored;
  const bool is_wanted = settings_.resumes || has_machine_failed_;
  if (journal_->has_created_it() && (!is_wanted || std::filesystem::is_empty(journal_->path(), ignored))) {
    unlink(journal_->path().c_str());
  } else if (!journal_->has_created_it()) {
    JournalIndex::compact(journal_->path());
  }
}

}  // namespace meshgauge
