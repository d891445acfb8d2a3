// Reads back what `stats` wrote, as people keep it: one record to a line or indented, in an array, with CRLF
// or a byte-order mark, or compressed.
#pragma once

#include <functional>
#include <string>

#include "io/write/json.h"

namespace meshgauge::cli {

struct SavedReport {
  Json record;
  std::string text;    // As it stands in the file.
  std::string before;  // What lies between it and the previous one.
};

// Every record has a file.path. A last record that is cut short is an error, or with `forgive_torn_end` a
// message.
void read_saved_reports(const std::string& path, bool forgive_torn_end,
                        const std::function<void(const SavedReport&)>& take);

}  // namespace meshgauge::cli
