#include "io/lines/chunks.h"

#include <algorithm>

#include "core/limits.h"
#include "io/lines/stream_chunks.h"
#include "io/scan.h"

namespace meshgauge::lines {
namespace {

// A window of the source that grows on demand.
class Window {
 public:
  Window(const Source& source, uint64_t begin, MayEnd may_end, HostBuffer<char>& buffer)
      : source_(source), begin_(begin), may_end_(may_end), buffer_(buffer) {
    buffer_.clear();
  }

  void extend_to(uint64_t end) {
    const size_t had = buffer_.size();
    buffer_.resize(std::min(end, source_.size()) - begin_);
    source_.read(begin_ + had, std::span(buffer_).subspan(had));
  }

  // The first offset in [from, limit) at which a chunk may start, or else `limit`.
  uint64_t find_start(uint64_t from, uint64_t limit) {
    for (uint64_t offset = from; offset < limit; ++offset) {
      if (offset - begin_ >= buffer_.size()) extend_to(offset + buffer_.size());
      if (is_start(offset)) return offset;
    }
    return limit;
  }

  // The start of the last statement in [begin, end).
  uint64_t last_start(uint64_t begin, uint64_t end) const {
    uint64_t start = end - 1;
    while (start > begin && !is_start(start)) --start;
    return start;
  }

  std::string_view padded_text(uint64_t begin, uint64_t end) {
    buffer_.resize(end - begin_);
    buffer_.resize(end - begin_ + kTextPadding, '\n');
    return {buffer_.data() + (begin - begin_), end - begin};
  }

 private:
  bool is_start(uint64_t offset) const {
    return offset == 0 || is_chunk_start(buffer_.data(), &buffer_[offset - begin_], may_end_);
  }

  const Source& source_;
  uint64_t begin_;
  MayEnd may_end_;
  HostBuffer<char>& buffer_;
};

}  // namespace

bool is_chunk_start(const char* known, const char* at, MayEnd may_end) {
  if (!is_line_end(at[-1]) || (at[-1] == '\r' && *at == '\n')) return false;
  const char* floor = at - std::min<size_t>(at - known, kLookBack);
  const char* end = at - 1;
  if (end > floor && *end == '\n' && end[-1] == '\r') --end;
  while (end > floor && is_blank(end[-1])) --end;
  // So many blanks may hide anything.
  return (end > floor || static_cast<size_t>(at - floor) < kLookBack) && may_end({floor, end});
}

ChunkText read_chunk(const Source& source, size_t number, size_t chunk_bytes, MayEnd may_end,
                     HostBuffer<char>& buffer) {
  constexpr size_t kUsualOverhang = 512;
  const uint64_t first = number * chunk_bytes;
  const uint64_t last = std::min(first + chunk_bytes, source.size());
  Window window(source, first - std::min(first, kLookBack), may_end, buffer);
  window.extend_to(last + kUsualOverhang);
  const uint64_t begin = window.find_start(first, last);
  if (begin == last) return {};
  const uint64_t limit = std::min(last + limits::kLineBytes, source.size());
  const uint64_t end = window.find_start(last, limit);
  if (end == limit && limit < source.size()) {
    return {window.padded_text(begin, window.last_start(begin, last)), true};
  }
  return {window.padded_text(begin, end)};
}

void for_each_chunk(const Text& text, size_t chunk_bytes, MayEnd may_end, Workers& workers,
                    const VisitChunk& visit) {
  if (text.stream != nullptr) return for_each_stream_chunk(text, chunk_bytes, may_end, workers, visit);
  struct alignas(128) Own {
    HostBuffer<char> buffer;
  };
  std::vector<Own> own(workers.size());
  workers.run(divide_up(text.source->size(), chunk_bytes), [&](size_t number, unsigned worker) {
    HostBuffer<char>& buffer = own[worker].buffer;
    visit(number, read_chunk(*text.source, number, chunk_bytes, may_end, buffer), buffer, worker);
  });
}

}  // namespace meshgauge::lines
