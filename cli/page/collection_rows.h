// What the collection's page knows of each record: some of its fields, and what about it needs attention.
#pragma once

#include "report/json.h"

namespace meshgauge::cli {

struct CollectionRow {
  Json cells;              // As collection_layout() names them, without the nulls at the end.
  uint32_t troubles = 0;   // The higher a bit, the graver.
  bool has_marks = false;  // Whether a picture of its defects would show any.
};

// For a record of stats, inspect, check, or diff on two folders.
CollectionRow collection_row_of(const Json& record);

// `columns`, and `troubles`: a label for each bit, and whether it needs attention.
Json collection_layout();

}  // namespace meshgauge::cli
