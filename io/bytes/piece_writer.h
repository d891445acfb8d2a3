#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/workers.h"

namespace meshgauge {

// Formats the pieces of an output on all cores, and hands them on in order.
class PieceWriter {
 public:
  using Take = std::function<void(std::string_view bytes)>;

  PieceWriter(Take take, unsigned threads) : take_(std::move(take)), workers_(threads) {}

  void write(std::string_view bytes) { take_(bytes); }

  // Calls format(bytes, first, end) for ranges of [0, count), and writes what it appends.
  void write(size_t count, size_t grain, const std::function<void(std::string&, size_t, size_t)>& format);

  // The same with format(bytes, row).
  template <class FormatRow>
  void write_rows(size_t count, const FormatRow& format) {
    write(count, kRowsPerPiece, [&](std::string& bytes, size_t first, size_t end) {
      for (size_t row = first; row < end; ++row) format(bytes, row);
    });
  }

  unsigned threads() const { return workers_.size(); }
  Workers& workers() { return workers_; }

 private:
  static constexpr size_t kRowsPerPiece = 8192;
  Take take_;
  Workers workers_;
};

template <class T>
void append_binary(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// The shortest text that reads back exactly.
void append_number(std::string& text, double value);
void append_integer(std::string& text, std::int64_t value);

}  // namespace meshgauge
