// Reads back what `stats` wrote, as people keep it: one record to a line or indented, in an array, with CRLF
// or a byte-order mark, or compressed.
#pragma once

#include <functional>
#include <string>

#include "report/json.h"

namespace meshgauge {

struct SavedReport {
  Json record;         // With its list of parts emptied.
  std::string text;    // As it stands in the file.
  std::string before;  // What lies between it and the previous one.
};

// The parts are left out, since they can take many times the memory of their text. Discarded unless it is
// JSON, nested no deeper than the limit.
Json parse_without_parts(std::string_view text);

// Every record has a file.path. A last record that is cut short is an error, or with `allow_truncated_end` a
// message.
void read_saved_reports(const std::string& path, bool allow_truncated_end, const Notify& notify,
                        const std::function<void(const SavedReport&)>& take);

}  // namespace meshgauge
