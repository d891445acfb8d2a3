// Memory that lies in nameless files in $TMPDIR. It is mapped, so code works on it as on any other, and gets
// the same bytes. The files vanish with the process, however that ends.
#pragma once

#include <algorithm>
#include <span>

namespace meshgauge {

// Grows a block, which may be empty, to `bytes`, and keeps its contents. Throws OutOfMemory.
std::span<char> grow_spilled(std::span<char> block, std::size_t bytes);

// To `bytes`, which must be whole pages. With 0, the block is gone.
void shrink_spilled(std::span<char> block, std::size_t bytes);

// Gives back spilled pages if the process holds too many, or waits while another thread does. A thread of its
// own does that too, but can't keep up with many others. So long loops call this every few thousand items.
void keep_within_memory();

template <class Visit>
void for_each_index(std::size_t begin, std::size_t end, const Visit& visit) {
  constexpr std::size_t kStep = 4096;
  for (std::size_t first = begin; first < end; first += kStep) {
    keep_within_memory();
    for (std::size_t index = first, last = std::min(end, first + kStep); index < last; ++index) visit(index);
  }
}

}  // namespace meshgauge
