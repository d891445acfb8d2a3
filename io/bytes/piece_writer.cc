#include "io/bytes/piece_writer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/geometry/host_device.h"

namespace meshgauge {

void PieceWriter::write(size_t count, size_t grain,
                        const std::function<void(std::string&, size_t, size_t)>& format) {
  const size_t pieces = divide_up(count, grain);
  const size_t per_round = size_t{8} * workers_.size();
  std::vector<std::string> ready(per_round);
  std::vector<std::string> formatting(per_round);
  // Task 0 writes the previous round while the others format this one.
  for (size_t first = 0; first < pieces + per_round; first += per_round) {
    workers_.run(1 + std::min(per_round, pieces - std::min(first, pieces)), [&](size_t task, unsigned) {
      if (task == 0) {
        for (std::string& bytes : ready) {
          take_(bytes);
          bytes.clear();
        }
        return;
      }
      const size_t begin = (first + task - 1) * grain;
      std::string bytes = std::move(formatting[task - 1]);  // Neighbours in the vector share a cache line.
      format(bytes, begin, std::min(count, begin + grain));
      formatting[task - 1] = std::move(bytes);
    });
    std::swap(ready, formatting);
  }
}

void append_number(std::string& text, double value) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), without_negative_zero(value)).ptr);
}

void append_integer(std::string& text, int64_t value) {
  std::array<char, 24> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

}  // namespace meshgauge
