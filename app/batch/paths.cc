#include "app/batch/paths.h"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <ranges>
#include <set>

#include "app/batch/archive_search.h"
#include "app/batch/journal.h"
#include "app/batch/path_list.h"
#include "core/error.h"
#include "io/named_folders.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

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

class Finder {
 public:
  Finder(const FileSelection& selection, const Outputs& outputs, bool strict,
         std::span<const std::string> expected)
      : selection_(selection),
        expected_(expected),
        outputs_(outputs),
        strict_(strict),
        archives_(selection, strict, found),
        globs_see_folders_(any_has_slash(selection.includes) || any_has_slash(selection.excludes)) {}

  void add_named(const std::string& path) {
    struct stat status{};
    const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) return search_named(path.ends_with('/') ? path : path + '/');
    // Also one that this run leaves to another shard.
    if (!exists || outputs_.includes(identity_of(status))) outputs_.protect(path, "an input");
    Job job{path, exists ? static_cast<uint64_t>(status.st_size) : 0};
    if (const std::optional<PathInFile> within = exists ? std::nullopt : split_at_file(path)) {
      outputs_.protect(within->file, "an input");
      if (archives_.add_within(*within, job)) return;
    } else if (path == "-" || (exists && S_ISFIFO(status.st_mode))) {
      if (archives_.add_piped(job)) return;
    } else if (S_ISREG(status.st_mode) && format_of_name(path) == nullptr && !has_unread_extension(path) &&
               archives_.add_whole(path, false)) {
      return;
    }
    if (!selection_.matches(path, false)) return;
    found.has_mesh = found.has_mesh || exists || path == "-" || job.bytes > 0;
    if (selection_.is_in_shard(path)) found.jobs.push_back(std::move(job));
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
    if (!found_archives_.empty()) open_found_archives(first);
  }

  // Each one's meshes take its place, in its own order, which is the only quick one for a compressed tar.
  void open_found_archives(size_t first) {
    const std::vector<Job> files(found.jobs.begin() + first, found.jobs.end());
    found.jobs.resize(first);
    auto file = files.begin();
    for (const std::string& archive : std::exchange(found_archives_, {})) {
      for (; file != files.end() && file->path < archive; ++file) found.jobs.push_back(*file);
      outputs_.protect(archive, "an input");
      if (!archives_.add_whole(archive, true) && selection_.matches(archive, false)) add_chosen(archive);
    }
    found.jobs.insert(found.jobs.end(), file, files.end());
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
    if (failure == 0 || !selection_.is_in_shard(folder)) return;
    errno = failure;
    const Error fault = errno_error(ErrorCode::kUnreadable, "cannot read the folder");
    found.jobs.push_back(Job::failed(folder, fault));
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
    if (is_journal_name(path)) return;
    if (selection_.opens_archives && has_archive_extension(path)) {
      if (is_first_choice(path, folder)) found_archives_.insert(path);
      return;
    }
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
      found.jobs.push_back({.path = path});  // A broken link gets its error record.
    } else if (outputs_.includes(identity_of(status))) {
      // An earlier run's results may match --include.
      if (format_of_name(path) != nullptr || !holds_results(path)) outputs_.protect(path, "an input");
    } else if (S_ISREG(status.st_mode)) {
      found.has_mesh = true;
      found.jobs.push_back({.path = path, .bytes = static_cast<uint64_t>(status.st_size)});
    }
  }

  // What the user's own globs leave out goes without saying.
  void pass_over(const std::string& path, FileIdentity folder) {
    const OtherFormat* format = other_format_of_name(path);
    if (format == nullptr || !selection_.includes.empty() || !selection_.matches(path, false) ||
        !is_first_choice(path, folder) || !selection_.is_in_shard(path)) {
      return;
    }
    found.pass_over(path, *format, strict_);
  }

  const FileSelection& selection_;
  std::span<const std::string> expected_;
  const Outputs& outputs_;
  bool strict_;
  ArchiveSearch archives_;
  bool globs_see_folders_;
  std::set<FileIdentity> searched_;
  std::set<FileIdentity> followed_;                        // Links.
  std::set<std::pair<FileIdentity, std::string>> chosen_;  // By folder and name, if globs see folders.
  std::set<std::string> links_;                            // To folders that are yet to be searched.
  std::set<std::string> found_archives_;
};

}  // namespace

bool FoundFiles::lacks(const std::string& path) const {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(path, ignored))) return false;
  const std::string whole = fs::absolute(path).lexically_normal();
  for (size_t slash = 0; (slash = whole.find('/', slash + 1)) != std::string::npos;) {
    const auto opened = archives.find(whole.substr(0, slash));
    if (opened != archives.end())
      return !opened->second->damage() && !opened->second->holds(whole.substr(slash + 1));
  }
  const std::optional<PathInFile> within = split_at_file(path);
  return !within || !has_archive_extension(within->file);
}

void FoundFiles::pass_over(const std::string& path, const OtherFormat& format, bool strict) {
  ++passed_over[format.name];
  if (!strict) return;
  Job& job = jobs.emplace_back(Job::failed(path, format.refusal()));
  job.is_passed_over = true;
}

void FoundFiles::share_folders(const std::vector<std::string>& names) {
  if (names.empty()) return;
  const auto shared = std::make_shared<const NamedFolders>(names);
  for (Job& job : jobs) job.named_folders = shared;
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
                     total == 1 ? "file in a format that is" : "files in formats that are", list) +
         (passed_over.contains("archive") ? " (--archives opens those in folders)" : "");
}

std::string FoundFiles::describe_lack() const {
  const bool names_one = !jobs.empty() && !jobs[0].is_passed_over;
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
  finder.found.share_folders(finder.found.folders);
  outputs.protect_side_files_of(finder.found.jobs, load);
  return std::move(finder.found);
}

bool is_one_file(const FileSelection& selection, const FoundFiles& found) {
  return found.folders.empty() && !selection.list && selection.paths.size() == 1 &&
         (found.jobs.empty() || !found.jobs[0].piped_tar);
}

void protect_earlier_results(const FoundFiles& found, const std::optional<std::string>& output) {
  if (found.has_mesh || !output || *output == "-") return;
  std::error_code missing;
  if (std::filesystem::file_size(*output, missing) > 0 && !missing) {
    throw Error(ErrorCode::kUsage, found.describe_lack() + ", so " + quote(*output) + " was left as it is");
  }
}

}  // namespace meshgauge
