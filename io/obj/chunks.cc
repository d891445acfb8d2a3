#include "io/obj/chunks.h"

#include <algorithm>

namespace meshgauge::obj {
namespace {

constexpr size_t kLookBack = 64;

// A window of the source that grows on demand.
class Window {
 public:
  Window(const Source& source, uint64_t begin, HostBuffer<char>& buffer)
      : source_(source), begin_(begin), buffer_(buffer) {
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
  char at(uint64_t offset) const { return buffer_[offset - begin_]; }

  // A line after a backslash may continue a statement. Only the parser can tell, so no chunk starts there.
  bool is_start(uint64_t offset) const {
    if (offset == 0) return true;
    if (!is_line_end(at(offset - 1)) || (at(offset - 1) == '\r' && at(offset) == '\n')) return false;
    const uint64_t floor = offset - std::min(offset, kLookBack);
    uint64_t end = offset - 1;
    if (end > floor && at(end) == '\n' && at(end - 1) == '\r') --end;
    while (end > floor && is_blank(at(end - 1))) --end;
    return end == floor ? floor == 0 : at(end - 1) != '\\';
  }

  const Source& source_;
  uint64_t begin_;
  HostBuffer<char>& buffer_;
};

}  // namespace

ChunkText read_chunk(const Source& source, size_t number, size_t chunk_bytes, HostBuffer<char>& buffer) {
  constexpr size_t kUsualOverhang = 256;
  const uint64_t first = number * chunk_bytes;
  const uint64_t last = std::min(first + chunk_bytes, source.size());
  Window window(source, first - std::min(first, kLookBack), buffer);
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

}  // namespace meshgauge::obj
