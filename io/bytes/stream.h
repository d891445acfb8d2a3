#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/warnings.h"
#include "io/bytes/source.h"

namespace meshgauge {

// Bytes that come once and in order, from a pipe or a decoder. One thread at a time.
class Stream {
 public:
  virtual ~Stream() = default;

  // What comes next, without taking it: at least `count` bytes, unless the stream ends sooner. Valid until
  // the next peek() or read().
  std::string_view peek(size_t count);

  // Takes bytes that peek() has shown.
  void consume(size_t count);

  // Fills all of `into`, unless the stream ends sooner. Returns how much it filled.
  size_t read(std::span<char> into);

  // Passes up to `count` bytes, if that is quicker than reading them. Returns how many.
  uint64_t skip(uint64_t count);

  // All the rest, in memory.
  Source hold_rest();

  // How many bytes have been taken.
  uint64_t position() const { return position_; }

  // Hears that it is said to be at least this long, and throws if that is over a limit.
  virtual void foresee(uint64_t /*bytes*/) {}

  // About what was passed over. Complete once the stream has ended.
  virtual Warnings warnings() const { return {}; }

 protected:
  // At least one byte, or none at the end.
  virtual size_t produce(std::span<char> into) = 0;
  virtual uint64_t leap(uint64_t /*count*/) { return 0; }

 private:
  size_t buffered() const { return ahead_.size() - taken_; }
  size_t produce_until_end(std::span<char> into);

  HostBuffer<char> ahead_;
  size_t taken_ = 0;
  uint64_t position_ = 0;
  bool has_ended_ = false;
};

std::shared_ptr<Stream> stream_of(Source source);

inline constexpr size_t kReadAheadStep = size_t{128} << 10;

// The same bytes, which another thread gets from `stream` while the earlier ones are in use.
std::shared_ptr<Stream> reading_ahead(std::shared_ptr<Stream> stream);

// What is at a path: a regular file, or else a pipe or a device. Exactly one of the two is set.
struct OpenedFile {
  std::optional<Source> source;
  std::shared_ptr<Stream> pipe;

  // "-" is standard input.
  static OpenedFile at(const std::string& path);

  Source whole() const { return source ? *source : pipe->hold_rest(); }
};

}  // namespace meshgauge
