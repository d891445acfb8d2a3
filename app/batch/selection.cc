#include "app/batch/selection.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "core/geometry/hash.h"
#include "io/format.h"
#include "io/named_folders.h"

namespace meshgauge {
namespace {

// A glob matches the whole path, or its end from any slash on. "**/" also stands for no folder at all.
bool glob_matches(const std::string& glob, const std::string& path) {
  const int flags = glob.find('/') == std::string::npos ? FNM_PATHNAME : 0;
  for (size_t start = 0;; ++start) {
    if (fnmatch(glob.c_str(), path.c_str() + start, flags) == 0) return true;
    start = path.find('/', start);
    if (start == std::string::npos) break;
  }
  const size_t any_depth = glob.find("**/");
  return any_depth != std::string::npos && glob_matches(std::string(glob).erase(any_depth, 3), path);
}

bool matches_any(const std::vector<std::string>& globs, const std::string& path) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return glob_matches(glob, path); });
}

// 64-bit FNV-1a, mixed. Shards of runs that are under way depend on it, so it never changes.
uint64_t stable_hash(std::string_view path) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : path) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return mix(hash);
}

}  // namespace

bool FileSelection::matches(const std::string& path, bool found_in_folder) const {
  const bool included =
      includes.empty() ? !found_in_folder || is_searched_name(path) : matches_any(includes, path);
  return included && !matches_any(excludes, path);
}

bool FileSelection::matches_member(const std::string& archive, const std::string& member) const {
  // macOS stores a file's metadata as a member with the file's extension.
  if (('/' + member).find("/._") != std::string::npos) return false;
  const std::string path = archive + '/' + member;
  for (size_t slash = archive.size(); (slash = path.find('/', slash + 1)) != std::string::npos;) {
    if (excludes_folder(path.substr(0, slash))) return false;
  }
  return matches(path, true) ||
         (is_searched_name(path) && matches(archive, false) && !matches_any(excludes, path));
}

bool FileSelection::excludes_folder(const std::string& path) const {
  return matches_any(excludes, path) || matches_any(excludes, path + '/');
}

bool FileSelection::is_in_shard(const std::string& path) const { return stable_hash(path) % shards == shard; }

std::optional<std::string> FileSelection::as_found_in(const std::string& folder,
                                                      const std::string& file) const {
  namespace fs = std::filesystem;
  const auto below = way_down(fs::absolute(folder).lexically_normal(), fs::absolute(file).lexically_normal());
  if (file == "-" || !below) return std::nullopt;
  fs::path path = folder;
  for (const fs::path& step : below->parent_path()) {
    path /= step;
    if (excludes_folder(path)) return std::nullopt;
  }
  path /= below->filename();
  return matches(path, false) ? std::optional(path.string()) : std::nullopt;
}

}  // namespace meshgauge
