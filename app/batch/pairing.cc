#include "app/batch/pairing.h"

namespace meshgauge {

Pairing::Pairing(const FileSelection& selection, const Outputs& outputs, const LoadOptions& load) {
  std::array<FoundFiles, 2> sides;
  for (size_t side = 0; side < 2; ++side) {
    sides.at(side) = find_files(
        {.paths = {selection.paths[side]}, .includes = selection.includes, .excludes = selection.excludes},
        outputs, load);
    folders_.at(side) = sides.at(side).folders.at(0);
  }
  std::array<std::set<std::string>, 2> paired;
  for (const bool by_stem : {false, true}) {
    std::map<std::string, std::array<std::vector<std::string>, 2>> by_name;
    for (size_t side = 0; side < 2; ++side) {
      for (const Job& job : sides.at(side).jobs) {
        if (job.fault || paired.at(side).contains(job.path)) continue;
        const std::string way = job.path.substr(folders_.at(side).size());
        by_name[by_stem ? without_extension(way) : way].at(side).push_back(job.path);
      }
    }
    for (const auto& [name, paths] : by_name) {
      if (paths[0].size() != 1 || paths[1].size() != 1) continue;
      partners_.emplace(paths[0][0], paths[1][0]);
      paired[0].insert(paths[0][0]);
      paired[1].insert(paths[1][0]);
    }
  }
  found = std::move(sides[0]);
  found.has_mesh = found.has_mesh || sides[1].has_mesh;
  for (const auto& [format, count] : sides[1].passed_over) found.passed_over[format] += count;
  for (Job& job : sides[1].jobs) {
    if (paired[1].contains(job.path)) continue;
    only_in_second_.insert(job.path);
    found.jobs.push_back(std::move(job));
  }
  found.folders.assign(folders_.begin(), folders_.end());
  found.share_folders(found.folders);
  std::erase_if(found.jobs, [&](const Job& job) { return !selection.is_in_shard(job.path); });
}

std::optional<std::string> Pairing::partner_of(const Job& job) const {
  const auto partner = partners_.find(job.path);
  return partner == partners_.end() ? std::nullopt : std::optional(partner->second);
}

std::string Pairing::way_to(const Job& job) const {
  return job.path.substr(folders_.at(is_in_first(job) ? 0 : 1).size());
}

}  // namespace meshgauge
