#include "gpu/multi_mesh/arena.h"

#include <algorithm>
#include <bit>

#include "core/error.h"

namespace meshgauge::multi_mesh {
namespace {

constexpr size_t kUsualSlabBytes = size_t{128} << 20;

// Four classes to each doubling, in steps of kAlignment.
size_t bytes_of_class(size_t number) {
  return (number < 4 ? number : (4 + number % 4) << (number / 4 - 1)) * kAlignment;
}

size_t class_within(size_t bytes) {
  const size_t steps = bytes / kAlignment;
  if (steps < 4) return steps;
  const size_t shift = std::bit_width(steps) - 3;
  return 4 * shift + (steps >> shift);
}

size_t class_around(size_t bytes) { return class_within(bytes - 1) + 1; }

}  // namespace

Arena::Arena(Device& device, size_t limit)
    : device_(device),
      limit_(limit),
      slab_bytes_(aligned(std::min(kUsualSlabBytes, limit / 8))),
      spare_(class_within(SIZE_MAX) + 2) {
  unused_slab(slab_bytes_, limit_);  // So that a device that is full is never used.
  reset();
}

template <class Predicate>
void Arena::drop_slabs(const Predicate& is_dropped) {
  for (const Slab& slab : slabs_) held_bytes_ -= is_dropped(slab) ? slab.bytes : 0;
  std::erase_if(slabs_, is_dropped);
}

Arena::Block Arena::unused_slab(size_t bytes, size_t limit) {
  auto slab =
      std::ranges::find_if(slabs_, [&](const Slab& each) { return !each.is_used && each.bytes >= bytes; });
  if (slab == slabs_.end()) {
    bytes = std::max(bytes, slab_bytes_);
    drop_slabs([](const Slab& each) { return !each.is_used; });
    if (bytes > limit - std::min(limit, held_bytes_))
      throw Error(ErrorCode::kDeviceMemory, "the group of meshes has no room for this one");
    try {
      slab = slabs_.insert(slabs_.end(), {device_.allocate(bytes), bytes});
    } catch (const Error&) {
      if (bytes == slab_bytes_) limit_ = std::min(held_bytes_, limit_);
      throw;
    }
    held_bytes_ += bytes;
  }
  slab->is_used = true;
  return {slab->memory.get(), slab->bytes};
}

Arena::Block Arena::cut(Block& rest, size_t bytes, size_t limit) {
  if (freed_.capacity() == blocks_cut_) freed_.reserve(2 * blocks_cut_ + 1);
  if (rest.bytes < bytes) rest = unused_slab(bytes, limit);
  ++blocks_cut_;
  rest = {rest.address + bytes, rest.bytes - bytes};
  return {rest.address - bytes, bytes};
}

Arena::Block Arena::take(size_t bytes, size_t limit) {
  if (bytes == 0) return {};
  const size_t number = class_around(bytes);
  std::vector<char*>& spare = spare_[number];
  if (spare.empty()) return cut(rest_, bytes_of_class(number), limit);
  const Block block{spare.back(), bytes_of_class(number)};
  spare.pop_back();
  return block;
}

Arena::Block Arena::take(size_t bytes) { return take(bytes, limit_); }
Arena::Block Arena::take_past_limit(size_t bytes) { return take(bytes, SIZE_MAX); }
Arena::Block Arena::take_next(size_t bytes) {
  return bytes == 0 ? Block() : cut(rest_for_next_, aligned(bytes), limit_);
}

void Arena::give_back(Block block) noexcept {
  if (block.address != nullptr) freed_.push_back(block);
}

void Arena::reuse_freed() {
  for (; !freed_.empty(); freed_.pop_back())
    spare_[class_within(freed_.back().bytes)].push_back(freed_.back().address);
}

void Arena::reset() {
  drop_slabs([this](const Slab& each) { return each.bytes > slab_bytes_; });
  for (Slab& slab : slabs_) slab.is_used = false;
  for (std::vector<char*>& spare : spare_) spare.clear();
  rest_ = rest_for_next_ = {};
  freed_.clear();
  blocks_cut_ = 0;
}

}  // namespace meshgauge::multi_mesh
