#include "batch/stream_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "io/source.h"
#include "io/text.h"
#include "io/write/output_file.h"

namespace meshgauge {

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

std::string StreamOutput::read_records(bool is_csv, const std::function<void(std::string_view)>& take) {
  constexpr size_t kStep = size_t{1} << 16;
  if (!is_regular_) throw Error(ErrorCode::kUsage, "--resume needs -o to name a regular file");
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
      kept_bytes_ += record.size() + 1;
      record.clear();
    }
  }
  return record;
}

void StreamOutput::start(std::string_view header) {
  if (is_regular_ && ftruncate(file_.number(), static_cast<off_t>(kept_bytes_)) != 0) {
    throw errno_error(ErrorCode::kUnwritable, "cannot write " + printable(name_));
  }
  if (kept_bytes_ == 0) write_all(descriptor(), header, name_);
}

void StreamOutput::write(std::span<const Outcome> outcomes) const {
  constexpr size_t kWorthItsOwnWrite = size_t{1} << 16;
  std::string text;
  for (const Outcome& outcome : outcomes) {
    if (outcome.text.size() < kWorthItsOwnWrite) {
      text += outcome.text;
    } else {
      write_all(descriptor(), std::exchange(text, {}), name_);
      write_all(descriptor(), outcome.text, name_);
    }
  }
  write_all(descriptor(), text, name_);
}

void StreamOutput::finish() {
  if (file_.is_open()) return close_durably(std::move(file_), name_);
  // The shell's file is not synced, as with any other filter.
  if (!Descriptor(dup(STDOUT_FILENO)).close() && errno != EBADF) {
    throw errno_error(ErrorCode::kUnwritable, "cannot write " + name_);
  }
}

}  // namespace meshgauge
