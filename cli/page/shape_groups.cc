#include "cli/page/shape_groups.h"

#include <fmt/format.h>

#include "cli/batch_console.h"
#include "cli/console.h"
#include "report/saved_signature.h"

namespace meshgauge::cli {

void ShapeGroups::offer(const Json& record) {
  const size_t row = row_count_++;
  if (!signature_in(record)) return;
  if (can_be_read_again(path_from_json(record.at("file")))) {
    collection_.add_saved(record);
    rows_.push_back(row);
  } else {
    ++missing_;
  }
}

std::vector<std::vector<size_t>> ShapeGroups::find(Engine& engine,
                                                   const std::optional<std::string>& asset_root) {
  if (missing_ > 0) {
    complain(
        fmt::format("{} of {} meshes weren't found, so they count as duplicates only if they have the same "
                    "triangles; paths "
                    "count from the current folder",
                    missing_, missing_ + rows_.size()));
  }
  DuplicatesRequest request;
  request.mesh.load.asset_root = asset_root;
  const FoundDuplicates found =
      find_duplicates(collection_, request, engine, run_without_output(ProgressMode::kAuto));
  std::vector<std::vector<size_t>> groups;
  for (const std::vector<Duplicate>& group : found.grouping.groups) {
    groups.emplace_back();
    for (const Duplicate& each : group) groups.back().push_back(rows_[each.file]);
  }
  return groups;
}

}  // namespace meshgauge::cli
