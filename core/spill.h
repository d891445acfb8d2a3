// Memory that lies in nameless files in $TMPDIR. It is mapped, so code works on it as on any other, and gets
// the same bytes. The files vanish with the process, however that ends.
#pragma once

#include <span>

namespace meshgauge {

// Grows a block, which may be empty, to `bytes`, and keeps its contents. Throws OutOfMemory.
std::span<char> grow_spilled(std::span<char> block, std::size_t bytes);

// To `bytes`, which must be whole pages. With 0, the block is gone.
void shrink_spilled(std::span<char> block, std::size_t bytes);

}  // namespace meshgauge
