// Where a batch's records go as they come: standard output, or a file that a later run can continue.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "batch/outcome.h"
#include "io/descriptor.h"

namespace meshgauge {

class StreamOutput {
 public:
  // Locks the file against other runs, but changes nothing yet.
  explicit StreamOutput(const std::optional<std::string>& path);

  bool is_terminal() const;

  // Hands `take` each whole record that the file holds, without its line end, and returns what follows the
  // last. In CSV, a line end within quotes ends no record.
  std::string read_records(bool is_csv, const std::function<void(std::string_view record)>& take);

  // Takes back the last bytes of the records that were read.
  void forget(uint64_t bytes) { kept_bytes_ -= bytes; }

  // Drops all but the records that were read. If that leaves nothing, writes `header`.
  void start(std::string_view header);

  void write(std::span<const Outcome> outcomes) const;

  // Throws if the system reports, as late as this, that something was not stored.
  void finish();

 private:
  int descriptor() const;

  std::string name_;
  Descriptor file_;
  bool is_regular_ = false;
  uint64_t kept_bytes_ = 0;
};

}  // namespace meshgauge
