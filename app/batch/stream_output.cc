#include "app/batch/stream_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "app/batch/journal.h"
#include "io/bytes/output_file.h"
#include "io/bytes/source.h"
#include "io/dependencies.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr uint64_t kCopyStep = uint64_t{1} << 20;

}  // namespace

StreamOutput::StreamOutput(const std::optional<std::string>& path) : name_(path.value_or("-")) {
  if (name_ == "-") {
    name_ = "standard output";
    return;
  }
  file_ = Descriptor(open(name_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  struct stat status{};
  if (!file_.is_open() || fstat(file_.number(), &status) != 0) {
    throw errno_error(ErrorCode::kUnwritable, "cannot write " + printable(name_));
  }
  is_regular_ = S_ISREG(status.st_mode);
  if (is_regular_ && flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(ErrorCode::kUnwritable, "another run is writing " + printable(name_));
  }
}

int StreamOutput::descriptor() const { return file_.is_open() ? file_.number() : STDOUT_FILENO; }

bool StreamOutput::is_terminal() const { return isatty(descriptor()) == 1; }

std::string StreamOutput::read_records(bool is_csv, const std::function<void(std::string_view)>& take) const {
  constexpr size_t kStep = size_t{1} << 16;
  const Source source = Source::open_regular(name_);
  std::string record;
  bool in_quotes = false;
  for (uint64_t offset = 0; offset < source.size(); offset += kStep) {
    for (const char letter : source.peek(offset, kStep)) {
      in_quotes = in_quotes != (is_csv && letter == '"');
      if (letter != '\n' || in_quotes) {
        record += letter;
        continue;
      }
      take(record);
      record.clear();
    }
  }
  return record;
}

void StreamOutput::keep_earlier_text() { earlier_bytes_ = std::filesystem::file_size(name_); }

std::string StreamOutput::tail_path() const { return journal_beside(name_ + ".tail"); }

std::optional<std::string> StreamOutput::earlier_text(uint64_t offset, size_t bytes,
                                                      uint64_t checksum) const {
  if (bytes == 0) return "";
  // The tail is set aside before it is cut off, so in this order it is always found.
  for (const std::string& path : {name_, tail_path()}) {
    if (auto text = read_part_of(path, offset, bytes); text && checksum_of(*text) == checksum) return text;
  }
  return std::nullopt;
}

// The records after one that has changed can still be used. They keep their offsets, in a sparse file that
// outlasts a kill. What can't be copied is measured again.
void StreamOutput::set_tail_aside() const {
  const Descriptor tail(
      open(tail_path().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666));
  for (uint64_t offset = position_; offset < earlier_bytes_; offset += kCopyStep) {
    const std::string part =
        read_part_of(name_, offset, std::min(kCopyStep, earlier_bytes_ - offset)).value_or("");
    if (pwrite(tail.number(), part.data(), part.size(), static_cast<off_t>(offset)) < 0) return;
  }
}

void StreamOutput::cut_off_tail() {
  earlier_bytes_ = 0;
  if (is_regular_ && ftruncate(file_.number(), static_cast<off_t>(position_)) != 0) {
    throw errno_error(ErrorCode::kUnwritable, "cannot write " + printable(name_));
  }
}

void StreamOutput::start(std::string_view header) {
  if (earlier_bytes_ == 0) cut_off_tail();
  write(header);
}

bool StreamOutput::holds_already(std::string_view text) const {
  for (size_t at = 0; at < text.size(); at += kCopyStep) {
    const std::string_view part = text.substr(at, kCopyStep);
    if (read_part_of(name_, position_ + at, part.size()) != part) return false;
  }
  return true;
}

void StreamOutput::write(std::string_view text) {
  if (earlier_bytes_ > 0) {
    if (holds_already(text)) {
      position_ += text.size();
      return;
    }
    if (position_ < earlier_bytes_) set_tail_aside();
    cut_off_tail();
  }
  write_all(descriptor(), text, name_);
}

void StreamOutput::write(std::span<const Outcome> outcomes) {
  constexpr size_t kWorthItsOwnWrite = size_t{1} << 16;
  std::string text;
  for (const Outcome& outcome : outcomes) {
    const bool goes_alone = outcome.text.size() >= kWorthItsOwnWrite;
    if (!goes_alone) text += outcome.text;
    if (goes_alone || text.size() >= 16 * kWorthItsOwnWrite) write(std::exchange(text, {}));
    if (goes_alone) write(outcome.text);
  }
  write(text);
}

void StreamOutput::finish() {
  if (earlier_bytes_ > position_) cut_off_tail();
  if (is_regular_) unlink(tail_path().c_str());
  if (file_.is_open()) return close_durably(std::move(file_), name_);
  // The shell's file is not synced, as with any other filter.
  if (!Descriptor(dup(STDOUT_FILENO)).close() && errno != EBADF) {
    throw errno_error(ErrorCode::kUnwritable, "cannot write " + name_);
  }
}

}  // namespace meshgauge
