#include "io/bytes/expansion.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/limits.h"

namespace meshgauge {

void check_expansion(uint64_t packed_bytes, uint64_t bytes, std::string_view what) {
  if (bytes <= limits::kFreeExpansionBytes || bytes / limits::kExpansion <= packed_bytes) return;
  throw Error(ErrorCode::kLimit,
              fmt::format("{} expands from {} bytes to {}, which is over the limit of {} times", what,
                          packed_bytes, bytes, limits::kExpansion));
}

void ExpansionLimit::check(Stream& packed, uint64_t bytes) {
  if (bytes <= limits::kFreeStreamBytes) return;
  const uint64_t needed = bytes / limits::kExpansion;
  seen_packed_bytes_ = std::max(seen_packed_bytes_, packed.position());
  // A pipe tells its length only to one who reads ahead. Twice what is needed makes that rare.
  constexpr uint64_t kMaxAhead = uint64_t{64} << 20;
  if (needed > seen_packed_bytes_ && needed <= stored_bytes_) {
    if (seen_packed_bytes_ - packed.position() >= kMaxAhead / 2) return;
    const uint64_t ahead = packed.peek(std::min(2 * needed - packed.position(), kMaxAhead)).size();
    seen_packed_bytes_ = packed.position() + ahead;
    if (ahead >= kMaxAhead / 2) return;
  }
  const uint64_t stored = needed > stored_bytes_ ? stored_bytes_ : seen_packed_bytes_;
  if (needed <= stored) return;
  throw Error(ErrorCode::kLimit,
              fmt::format("the {} bytes of compressed data would expand past the limit of 1 GiB, or {} times "
                          "their size; unpack the file first",
                          stored, limits::kExpansion));
}

void ExpansionLimit::follow(Stream& packed, uint64_t bytes) {
  check(packed, bytes);
  // No real mesh has a stretch that expands so far, so none pays for a rehearsal.
  constexpr uint64_t kStretchBytes = uint64_t{16} << 20;
  if (!rehearse_ || bytes - stretch_start_ < kStretchBytes) return;
  const uint64_t stretch = bytes - std::exchange(stretch_start_, bytes);
  const uint64_t packed_stretch = packed.position() - std::exchange(packed_stretch_start_, packed.position());
  const bool is_suspect =
      stretch / limits::kExpansion > packed_stretch || bytes / limits::kExpansion > stored_bytes_;
  if (is_suspect) std::exchange(rehearse_, nullptr)();
}

}  // namespace meshgauge
