#include "io/named_folders.h"

#include "io/dependencies.h"

namespace meshgauge {

namespace fs = std::filesystem;

ResolvedPath ResolvedPath::of(const fs::path& path) {
  const auto without_slash = [](const fs::path& any) { return any.has_filename() ? any : any.parent_path(); };
  std::error_code ignored;
  const fs::path whole = fs::absolute(path, ignored);
  return {without_slash(whole.lexically_normal()), without_slash(fs::weakly_canonical(whole, ignored))};
}

void NamedFolders::list_places() const {
  std::call_once(are_listed_, [this] {
    for (const std::string& name : names_) {
      const ResolvedPath place = ResolvedPath::of(name);
      names_by_place_.emplace(place.written, name);
      names_by_place_.emplace(place.real, name);
    }
    for (const auto& [place, name] : names_by_place_)
      checksum_ = checksum_of(place.native() + '\0', checksum_);
  });
}

std::vector<std::string> NamedFolders::enclosing(const fs::path& path) const {
  list_places();
  std::vector<std::string> names;
  for (fs::path folder = path; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (const auto found = names_by_place_.find(folder); found != names_by_place_.end())
      names.push_back(found->second);
  }
  return names;
}

uint64_t NamedFolders::checksum() const {
  list_places();
  return checksum_;
}

std::optional<fs::path> way_down(const fs::path& folder, const fs::path& path) {
  fs::path way = path.lexically_relative(folder);
  if (way.empty() || *way.begin() == "..") return std::nullopt;
  return way;
}

}  // namespace meshgauge
