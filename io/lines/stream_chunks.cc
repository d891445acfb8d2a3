#include "io/lines/stream_chunks.h"

#include "core/limits.h"
#include "io/lines/relay.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::lines {
namespace {

struct StreamChunk {
  size_t number = 0;
  ChunkText text;
  HostBuffer<char> buffer;
};

class Cutter {
 public:
  Cutter(const Text& text, size_t chunk_bytes, MayEnd may_end)
      : text_(text), chunk_bytes_(chunk_bytes), may_end_(may_end) {}

  // False after the last.
  bool next(StreamChunk& chunk) {
    if (has_ended_) return false;
    HostBuffer<char>& buffer = chunk.buffer;
    buffer.clear();
    buffer.append(rest_);
    size_t size = 0;
    bool overlong = false;
    while (size == 0 && !has_ended_) {
      const size_t searched = buffer.size();
      has_ended_ = !read_more(buffer);
      size =
          has_ended_ ? without_padding({buffer.data(), buffer.size()}).size() : last_start(buffer, searched);
      overlong = size == 0 && buffer.size() > limits::kLineBytes + chunk_bytes_ && !has_ended_;
      has_ended_ = has_ended_ || overlong;
    }
    rest_.assign(buffer.begin() + size, has_ended_ ? buffer.begin() + size : buffer.end());
    buffer.resize(size);
    buffer.resize(size + kTextPadding, '\n');
    chunk.number = count_++;
    chunk.text = {{buffer.data(), size}, overlong};
    return true;
  }

 private:
  bool read_more(HostBuffer<char>& buffer) const {
    const size_t had = buffer.size();
    buffer.resize(had + chunk_bytes_);
    const size_t count = text_.stream->read(std::span(buffer).subspan(had));
    buffer.resize(had + count);
    if (text_.bytes_read != nullptr) *text_.bytes_read += count;
    return count == chunk_bytes_;
  }

  // 0 if there is none from `first` on.
  size_t last_start(const HostBuffer<char>& buffer, size_t first) const {
    for (size_t at = buffer.size() - 1; at > 0 && at >= first; --at) {
      if (is_chunk_start(buffer.data(), &buffer[at], may_end_)) return at;
    }
    return 0;
  }

  const Text& text_;
  size_t chunk_bytes_;
  MayEnd may_end_;
  std::vector<char> rest_;  // What the last chunk left.
  size_t count_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void for_each_stream_chunk(const Text& text, size_t chunk_bytes, MayEnd may_end, Workers& workers,
                           const VisitChunk& visit) {
  Cutter cutter(text, chunk_bytes, may_end);
  relay<StreamChunk>(
      workers, [&](StreamChunk& chunk) { return cutter.next(chunk); },
      [&](StreamChunk& chunk, unsigned worker) { visit(chunk.number, chunk.text, chunk.buffer, worker); });
}

}  // namespace meshgauge::lines
