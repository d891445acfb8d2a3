// How far compressed data may expand. docs/formats.md lists the limits for users.
#pragma once

#include <functional>

#include "io/bytes/stream.h"

namespace meshgauge {

// For data whose size is declared beforehand, in an archive or a model. `what` names it.
void check_expansion(uint64_t packed_bytes, uint64_t bytes, std::string_view what);

// For data whose size shows only as it is decoded.
class ExpansionLimit {
 public:
  ExpansionLimit() = default;

  // `stored_bytes` is the size of the outermost file, which the data may itself be unpacked from. `rehearse`
  // decodes all the data and keeps none, so that a refusal comes before a reader has filled the memory.
  explicit ExpansionLimit(uint64_t stored_bytes, std::function<void()> rehearse = {})
      : stored_bytes_(stored_bytes), rehearse_(std::move(rehearse)) {}

  // Throws if all of `packed`, taken or not, is too little for so many bytes.
  void check(Stream& packed, uint64_t bytes);

  // The same for the bytes that have been decoded so far.
  void follow(Stream& packed, uint64_t bytes);

 private:
  uint64_t stored_bytes_ = UINT64_MAX;
  std::function<void()> rehearse_;
  uint64_t seen_packed_bytes_ = 0;
  uint64_t stretch_start_ = 0;
  uint64_t packed_stretch_start_ = 0;
};

}  // namespace meshgauge
