// A second reading of a chunk that isn't plain, once the whole file is counted. It puts faults into words.
#pragma once

#include <optional>

#include "core/warnings.h"
#include "io/formats/obj/chunks.h"
#include "io/lines/counts.h"

namespace meshgauge::obj {

struct Findings {
  std::optional<Error> first_error;
  Warnings warnings;
  Line first_surface;
  Line first_grouping_comma;
  bool has_decimal_point = false;  // In a position.

  void merge(const Findings& later);
};

// `before` counts what precedes the chunk, and `total` the whole file.
Findings audit(const ChunkText& chunk, const Counts& before, const Counts& total);

// Throws the first fault of the file, if there is one.
void throw_if_faulty(const Findings& findings, const Counts& total);

}  // namespace meshgauge::obj
