#include "io/formats/fbx/document.h"

#include <fmt/format.h>

#include "core/limits.h"

namespace meshgauge::fbx {

const Record& Record::child(std::string_view child_name) const {
  static const Record missing;
  const auto found = std::ranges::find(children, child_name, &Record::name);
  return found == children.end() ? missing : *found;
}

void Document::count_record(int depth, Line line) {
  check_limit(depth, limits::kJsonDepth, "levels of FBX nesting", line);
  check_limit(++records_, limits::kDocumentRecords, "FBX records", line);
}

void check_version(double version) {
  if (version >= 6000) return;
  throw Error(ErrorCode::kUnsupported,
              fmt::format("FBX version {} is not read, only 6 and later; export it again", version / 1000));
}

}  // namespace meshgauge::fbx
