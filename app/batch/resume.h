// --resume, for every command. A run notes in a journal what each result was made from: the release, the
// options, and the stamps of the files that were read and written. A resumed run goes through all its jobs
// again, and takes a result from the earlier run only where all of that is still the same. So it ends as an
// unbroken run would, and the results themselves hold nothing of the machine.
#pragma once

#include <atomic>
#include <functional>
#include <span>

#include "app/batch/job.h"
#include "app/batch/journal.h"
#include "app/batch/outcome.h"
#include "app/batch/stream_output.h"
#include "core/warnings.h"
#include "io/dependencies.h"

namespace meshgauge {

struct ResumeSettings {
  bool resumes = false;  // Otherwise it only keeps a journal, in case it is stopped.
  uint64_t options = 0;  // A checksum of the command, and of those of its options that shape a result.

  // Whatever else a job's result depends on, such as its entry in a baseline. Any thread may call these two.
  std::function<std::string(const Job& job)> context_of = [](const Job& /*job*/) { return ""; };

  // Adjusts an outcome that comes from the earlier run.
  std::function<void(Outcome& outcome)> revive = [](Outcome& /*outcome*/) {};

  Notify notify;
};

class Resumption {
 public:
  // `records` is the file that the records go to. It is null for a command that writes a file for each input:
  // its records go to standard output, so the journal keeps a copy.
  Resumption(ResumeSettings settings, std::span<const std::string> earlier_journals,
             const StreamOutput* records);

  // Whether the record of that mesh is there, from a run of this release with other options.
  bool was_made_with_other_options(const std::string& path) const;

  // Nothing is written before this. The first record will be at `offset`.
  void start(const std::string& journal, uint64_t offset = 0);

  // Any thread may call these three.
  bool can_recall(const Job& job) const;
  std::optional<Outcome> recall(const Job& job) const;
  void remember(const Job& job, const Dependencies& dependencies, Outcome& outcome);

  // Call once the outcomes' records are written, in order.
  void note_written(std::span<const Job> jobs, std::span<const Outcome> outcomes);

  // After the last job. Only a run that resumes, or that the machine failed, leaves a new journal behind.
  void finish();

 private:
  struct Entry;

  std::optional<Entry> entry_of(const std::string& path) const;
  std::optional<Entry> valid_entry_of(const Job& job) const;
  std::optional<std::string> text_of(const Entry& entry) const;

  ResumeSettings settings_;
  const StreamOutput* records_;
  JournalIndex earlier_;
  std::optional<JournalWriter> journal_;
  uint64_t offset_ = 0;  // Of the next record.
  std::atomic<bool> has_machine_failed_ = false;
};

}  // namespace meshgauge
