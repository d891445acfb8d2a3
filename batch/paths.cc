#include "batch/paths.h"

#include <dirent.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <ranges>
#include <set>

#include "batch/path_list.h"
#include "core/error.h"
#include "geometry/hash.h"
#include "io/side_files.h"
#include "io/text.h"
#include "io/wording.h"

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

bool any_has_slash(const std::vector<std::string>& globs) {
  return std::ranges::any_of(globs,
                             [](const std::string& glob) { return glob.find('/') != std::string::npos; });
}

// Whether the way to a folder, which ends in a slash, has already passed through it.
bool runs_in_a_circle(const std::string& folder, FileIdentity identity) {
  for (size_t slash = folder.find('/'); slash + 1 < folder.size(); slash = folder.find('/', slash + 1)) {
    struct stat status{};
    if (stat(folder.substr(0, slash + 1).c_str(), &status) == 0 && identity_of(status) == identity) {
      return true;
    }
  }
  return false;
}

// 64-bit FNV-1a, mixed. Shards of runs that are under way depend on it, so it never changes.
uint64_t stable_hash(std::string_view path) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : path) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return mix(hash);
}

class Finder {
 public:
  Finder(const FileSelection& selection, const Outputs& outputs, bool strict,
         std::span<const std::string> expected)
      : selection_(selection),
        expected_(expected),
        outputs_(outputs),
        strict_(strict),
        globs_see_folders_(any_has_slash(selection.includes) || any_has_slash(selection.excludes)) {}

  void add_named(const std::string& path) {
    struct stat status{};
    const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) return search_named(path.ends_with('/') ? path : path + '/');
    // Also one that this run leaves to another shard.
    if (!exists || outputs_.includes(identity_of(status))) outputs_.protect(path, "an input");
    if (!selection_.matches(path, false)) return;
    found.has_mesh = found.has_mesh || exists || path == "-";
    if (selection_.is_in_shard(path)) {
      found.jobs.push_back({path, exists ? static_cast<uint64_t>(status.st_size) : 0});
    }
  }

  FoundFiles found;

 private:
  // Empty, with errno set, if it can't be read.
  static std::vector<std::pair<std::string, unsigned char>> entries_of(const std::string& folder,
                                                                       int& failure) {
    std::vector<std::pair<std::string, unsigned char>> entries;
    const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(folder.c_str()), closedir);
    while (directory) {
      errno = 0;
      const dirent* entry = readdir(directory.get());
      if (entry == nullptr) break;
      const std::string name = entry->d_name;
      if (name != "." && name != "..") entries.emplace_back(folder + name, entry->d_type);
    }
    failure = errno;
    return entries;
  }

  // A file is chosen once, by the way that takes the fewest links, and then the first in byte order.
  void search_named(const std::string& folder) {
    found.folders.push_back(folder);
    const size_t first = found.jobs.size();
    searched_.clear();
    chosen_.clear();
    followed_.clear();
    for (links_ = {folder}; !links_.empty();) {
      for (const std::string& link : std::exchange(links_, {})) search(link);
    }
    if (!found.repeated_folders.empty()) add_expected(folder);
    const auto own = std::ranges::subrange(found.jobs.begin() + first, found.jobs.end());
    std::ranges::sort(own, {}, &Job::path);
    found.jobs.erase(std::ranges::unique(own, {}, &Job::path).begin(), found.jobs.end());
  }

  void add_expected(const std::string& folder) {
    for (const std::string& file : expected_) {
      const std::optional<std::string> path = selection_.as_found_in(folder, file);
      if (path && found.is_in_repeated_folder(*path) && access(path->c_str(), F_OK) == 0) add_chosen(*path);
    }
  }

  void search(const std::string& folder) {
    struct stat status{};
    if (stat(folder.c_str(), &status) == 0 && !searched_.insert(identity_of(status)).second) {
      found.repeated_folders.insert(folder);
      // Globs may choose by this way what they left out by the first.
      if (!globs_see_folders_ || runs_in_a_circle(folder, identity_of(status))) return;
    }
    int failure = 0;
    for (const auto& [path, type] : entries_of(folder, failure)) {
      std::error_code ignored;
      if (type == DT_REG || !std::filesystem::is_directory(path, ignored)) {
        add_found(path, identity_of(status));
      } else if (!selection_.excludes_folder(path)) {
        search_or_put_off(path);
      }
    }
    if (failure != 0 && selection_.is_in_shard(folder)) found.jobs.push_back({folder, 0, failure});
  }

  void search_or_put_off(const std::string& folder) {
    struct stat status{};
    if (lstat(folder.c_str(), &status) != 0 || !S_ISLNK(status.st_mode)) return search(folder + '/');
    if (followed_.insert(identity_of(status)).second) {
      links_.insert(folder + '/');
    } else {
      found.repeated_folders.insert(folder + '/');
    }
  }

  bool is_first_choice(const std::string& path, FileIdentity folder) {
    return !globs_see_folders_ || chosen_.emplace(folder, path.substr(path.rfind('/'))).second;
  }

  void add_found(const std::string& path, FileIdentity folder) {
    if (!selection_.matches(path, true)) return pass_over(path, folder);
    if (is_first_choice(path, folder)) add_chosen(path);
  }

  void add_chosen(const std::string& path) {
    if (!selection_.is_in_shard(path)) {
      found.has_mesh = true;
      return;
    }
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      found.jobs.push_back({path});  // A broken link gets its error record.
    } else if (outputs_.includes(identity_of(status))) {
      // An earlier run's results may match --include.
      if (format_of_name(path) != nullptr || !holds_results(path)) outputs_.protect(path, "an input");
    } else if (S_ISREG(status.st_mode)) {
      found.has_mesh = true;
      found.jobs.push_back({path, static_cast<uint64_t>(status.st_size)});
    }
  }

  // What the user's own globs leave out goes without saying.
  void pass_over(const std::string& path, FileIdentity folder) {
    const OtherFormat* format = other_format_of_name(path);
    if (format == nullptr || !selection_.includes.empty() || !selection_.matches(path, false) ||
        !is_first_choice(path, folder) || !selection_.is_in_shard(path)) {
      return;
    }
    ++found.passed_over[format->name];
    if (strict_) found.jobs.push_back({.path = path, .passed_over = format});
  }

  const FileSelection& selection_;
  std::span<const std::string> expected_;
  const Outputs& outputs_;
  bool strict_;
  bool globs_see_folders_;
  std::set<FileIdentity> searched_;
  std::set<FileIdentity> followed_;                        // Links.
  std::set<std::pair<FileIdentity, std::string>> chosen_;  // By folder and name, if globs see folders.
  std::set<std::string> links_;                            // To folders that are yet to be searched.
};

}  // namespace

bool FileSelection::matches(const std::string& path, bool found_in_folder) const {
  const bool included =
      includes.empty() ? !found_in_folder || format_of_name(path) != nullptr : matches_any(includes, path);
  return included && !matches_any(excludes, path);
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

bool FoundFiles::is_in_repeated_folder(const std::string& path) const {
  if (repeated_folders.empty()) return false;
  for (size_t slash = 0; (slash = path.find('/', slash)) != std::string::npos; ++slash) {
    if (repeated_folders.contains(path.substr(0, slash + 1))) return true;
  }
  return false;
}

std::string FoundFiles::describe_passed_over() const {
  std::vector<std::pair<std::string_view, uint64_t>> kinds(passed_over.begin(), passed_over.end());
  std::ranges::stable_sort(kinds, std::ranges::greater(), [](const auto& kind) { return kind.second; });
  uint64_t total = 0;
  std::string list;
  for (const auto& [name, count] : kinds) {
    total += count;
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", with_thousands(count), name);
  }
  if (total == 0) return "";
  return fmt::format("skipped {} {} not read: {}", with_thousands(total),
                     total == 1 ? "file in a format that is" : "files in formats that are", list);
}

std::string FoundFiles::describe_lack() const {
  const bool names_one = !jobs.empty() && jobs[0].passed_over == nullptr;
  return "no mesh files were found" + (names_one ? " at " + quote(jobs[0].path) : "") +
         (passed_over.empty() ? "" : " (" + describe_passed_over() + ")");
}

FoundFiles find_files(const FileSelection& selection, const Outputs& outputs, const LoadOptions& load,
                      std::span<const std::string> expected) {
  if (selection.paths.empty() && !selection.list) {
    throw Error(ErrorCode::kUsage, "name a file, a folder or - for standard input, or use --files-from");
  }
  if (std::ranges::count(selection.paths, "-") + (selection.list == "-" ? 1 : 0) > 1) {
    throw Error(ErrorCode::kUsage, "standard input can be read only once");
  }
  Finder finder(selection, outputs, load.strict, expected);
  for (const std::string& path : selection.paths) finder.add_named(path);
  if (selection.list) {
    outputs.protect(*selection.list, "an input, the list of files");
    for (const std::string& path : read_path_list(*selection.list, selection.nul_separated)) {
      if (!path.empty()) finder.add_named(path == "-" ? "./-" : path);
    }
  }
  for (const Job& job : finder.found.jobs) {
    if (job.bytes > 0) outputs.protect_side_files_of(job.path, load);
  }
  return std::move(finder.found);
}

void protect_earlier_results(const FoundFiles& found, const std::optional<std::string>& output,
                             bool resumes) {
  // --resume holds the records against the files itself.
  if (found.has_mesh || !output || *output == "-" || (resumes && !found.jobs.empty())) return;
  std::error_code missing;
  if (std::filesystem::file_size(*output, missing) > 0 && !missing) {
    throw Error(ErrorCode::kUsage, found.describe_lack() + ", so " + quote(*output) + " was left as it is");
  }
}

}  // namespace meshgauge
