#include "io/bytes/stream.h"

#include <fcntl.h>

#include <algorithm>
#include <future>

namespace meshgauge {
namespace {

constexpr size_t kMinStep = size_t{64} << 10;
constexpr size_t kLongStep = size_t{1} << 20;

class SourceStream final : public Stream {
 public:
  explicit SourceStream(Source source) : source_(std::move(source)) {}

 private:
  size_t produce(std::span<char> into) override {
    const uint64_t begin = offset_;
    into = into.first(leap(into.size()));
    source_.read(begin, into);
    return into.size();
  }

  uint64_t leap(uint64_t count) override {
    count = std::min(count, source_.size() - offset_);
    offset_ += count;
    return count;
  }

  Source source_;
  uint64_t offset_ = 0;
};

class PipeStream final : public Stream {
 public:
  explicit PipeStream(Descriptor file) : file_(std::move(file)) {
    // With the usual 64 KiB, the two ends mostly wait for each other. A refusal only costs speed.
    fcntl(file_.number(), F_SETPIPE_SZ, kLongStep);
  }

 private:
  size_t produce(std::span<char> into) override {
    while (true) {
      const ssize_t count = ::read(file_.number(), into.data(), into.size());
      if (count >= 0) return count;
      if (!await_retry(file_.number(), POLLIN))
        throw errno_error(ErrorCode::kUnreadable, "cannot read the file");
    }
  }

  Descriptor file_;
};

class ReadAheadStream final : public Stream {
 public:
  explicit ReadAheadStream(std::shared_ptr<Stream> stream) : stream_(std::move(stream)) { start_next(); }

 private:
  void start_next() {
    filling_.reserve(kLongStep);
    filling_.clear();
    next_ = std::async([this] { fill(); });
  }

  // In a reader's own steps, so that a fault comes after the same bytes as without this.
  void fill() {
    try {
      for (size_t count = kReadAheadStep; count == kReadAheadStep && filling_.size() < kLongStep;) {
        count = stream_->read({filling_.end(), kReadAheadStep});
        filling_.resize(filling_.size() + count);
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  size_t produce(std::span<char> into) override {
    if (rest_.empty() && next_.valid()) {
      next_.get();
      std::swap(filling_, filled_);
      rest_ = filled_;
      if (filled_.size() == kLongStep) start_next();
    }
    if (rest_.empty() && !next_.valid() && failure_) std::rethrow_exception(failure_);
    const size_t count = std::min(into.size(), rest_.size());
    std::ranges::copy(rest_.first(count), into.begin());
    rest_ = rest_.subspan(count);
    return count;
  }

  std::shared_ptr<Stream> stream_;
  HostBuffer<char> filling_;
  HostBuffer<char> filled_;
  std::span<const char> rest_;  // Of that.
  std::exception_ptr failure_;
  std::future<void> next_;  // Last, so that its thread ends before the rest goes.
};

}  // namespace

// A terminal would wait for more after its end.
size_t Stream::produce_until_end(std::span<char> into) {
  const size_t count = has_ended_ ? 0 : produce(into);
  has_ended_ = count == 0;
  return count;
}

std::string_view Stream::peek(size_t count) {
  if (buffered() < count && taken_ > 0) {
    std::copy(ahead_.begin() + taken_, ahead_.end(), ahead_.begin());
    ahead_.resize(ahead_.size() - std::exchange(taken_, 0));
  }
  while (buffered() < count && !has_ended_) {
    // Room grows with what has come, so that a short stream costs little.
    const size_t size = ahead_.size();
    const size_t step = std::clamp(size, kMinStep, std::max(count - size, kMinStep));
    ahead_.reserve(size + step);
    ahead_.resize(size + produce_until_end({ahead_.data() + size, step}));
  }
  return {ahead_.data() + taken_, buffered()};
}

void Stream::consume(size_t count) {
  MG_ASSERT(count <= buffered());
  taken_ += count;
  position_ += count;
}

size_t Stream::read(std::span<char> into) {
  const size_t held = std::min(buffered(), into.size());
  std::copy_n(ahead_.data() + taken_, held, into.data());
  taken_ += held;
  size_t filled = held;
  while (filled < into.size() && !has_ended_) filled += produce_until_end(into.subspan(filled));
  position_ += filled;
  return filled;
}

uint64_t Stream::skip(uint64_t count) {
  const size_t held = std::min<uint64_t>(buffered(), count);
  taken_ += held;
  const uint64_t skipped = held + leap(count - held);
  position_ += skipped;
  return skipped;
}

Source Stream::hold_rest() {
  HostBuffer<char> bytes;
  do {
    const size_t size = bytes.size();
    const size_t step = std::clamp(size, kMinStep, kLongStep);
    bytes.resize(size + step);
    bytes.resize(size + read(std::span(bytes).last(step)));
    check_stream_size(bytes.size());
  } while (!has_ended_ || buffered() > 0);
  return Source(std::move(bytes));
}

std::shared_ptr<Stream> stream_of(Source source) { return std::make_shared<SourceStream>(std::move(source)); }

std::shared_ptr<Stream> reading_ahead(std::shared_ptr<Stream> stream) {
  return std::make_shared<ReadAheadStream>(std::move(stream));
}

OpenedFile OpenedFile::at(const std::string& path) {
  Descriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (std::optional<Source> source = Source::take_if_regular(file, path)) return {std::move(source)};
  return {.pipe = std::make_shared<PipeStream>(std::move(file))};
}

}  // namespace meshgauge
