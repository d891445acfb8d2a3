#include "gpu/multi_mesh/upload_queue.h"

#include <algorithm>
#include <utility>

#include "gpu/multi_mesh/arena.h"

namespace meshgauge::multi_mesh {

void UploadQueue::write(char* to, size_t bytes, const Fill& fill) {
  for (size_t offset = 0; offset < bytes;) {
    if (room_.empty() || to + offset != unsent_end_) send();
    if (room_.empty()) room_ = device_.next_slot();
    const std::span<char> piece = room_.first(std::min(room_.size(), bytes - offset));
    fill(offset, piece);
    const size_t taken = aligned(piece.size());
    room_ = room_.subspan(taken);
    unsent_bytes_ += taken;
    offset += taken;
    unsent_end_ = to + offset;
  }
}

void UploadQueue::write(char* to, std::span<const char> bytes) {
  write(to, bytes.size(), [&](size_t offset, std::span<char> piece) {
    std::copy_n(&bytes[offset], piece.size(), piece.data());
  });
}

void UploadQueue::send() {
  const size_t bytes = std::exchange(unsent_bytes_, 0);
  if (bytes > 0) device_.send({room_.data() - bytes, bytes}, unsent_end_ - bytes);
}

}  // namespace meshgauge::multi_mesh
