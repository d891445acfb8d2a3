// Where a batch's records go as they come: standard output, or a file that a later run can continue.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "app/batch/outcome.h"
#include "io/bytes/descriptor.h"

namespace meshgauge {

class StreamOutput {
 public:
  // Locks the file against other runs, but changes nothing yet.
  explicit StreamOutput(const std::optional<std::string>& path);

  bool is_terminal() const;

  bool is_regular_file() const { return is_regular_; }

  // Hands `take` each whole record that the file holds, without its line end, and returns what follows the
  // last. In CSV, a line end within quotes ends no record.
  std::string read_records(bool is_csv, const std::function<void(std::string_view record)>& take) const;

  // Call before start(). What the file holds then stays for as long as this run writes the same bytes.
  void keep_earlier_text();

  // A record that an earlier run wrote, even if this one has moved it since. Any thread may ask.
  std::optional<std::string> earlier_text(uint64_t offset, size_t bytes, uint64_t checksum) const;

  void start(std::string_view header);
  void write(std::span<const Outcome> outcomes);

  // Throws if the system reports, as late as this, that something was not stored.
  void finish();

 private:
  int descriptor() const;
  bool holds_already(std::string_view text) const;
  void write(std::string_view text);
  std::string tail_path() const;
  void set_tail_aside() const;
  void cut_off_tail();

  std::string name_;
  Descriptor file_;
  bool is_regular_ = false;
  uint64_t position_ = 0;       // Only while there is earlier text to compare with.
  uint64_t earlier_bytes_ = 0;  // 0 once that is cut off.
};

}  // namespace meshgauge
