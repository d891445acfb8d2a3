#include "cli/batch/paths.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <format>
#include <memory>
#include <ranges>
#include <set>

#include "core/error.h"
#include "geometry/hash.h"
#include "io/encoding.h"
#include "io/input.h"
#include "io/text.h"
#include "io/write/table.h"

namespace meshgauge::cli {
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

// As people type or paste them: with any line ends, and blanks around a name unless they are part of it.
std::vector<std::string> lines_of_list(std::string_view text) {
  if (text.find('\0') != std::string::npos) {
    throw Error(ErrorCode::kUsage, "the list of files holds NUL bytes; add -0");
  }
  std::vector<std::string> paths;
  for (text = without_padding(text); !text.empty();) {
    const std::string line(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string_view bare = trimmed(line);
    const bool has_own_blanks = bare != line && access(line.c_str(), F_OK) == 0;
    paths.emplace_back(has_own_blanks ? line : bare);
  }
  return paths;
}

std::vector<std::string> read_list(const std::string& list, bool nul_separated) {
  std::string text;
  try {
    Source source = Source::open(list);
    if (!nul_separated) normalize_encoding(source, source.peek(0, 64));
    text = source.peek(0, source.size());
  } catch (const Error& error) {
    throw Error(error.code(), printable(list) + ": " + error.what());
  }
  if (!nul_separated) return lines_of_list(text);
  std::vector<std::string> paths;
  for (const auto path : std::views::split(text, '\0')) paths.emplace_back(path.begin(), path.end());
  return paths;
}

class Finder {
 public:
  Finder(const Selection& selection, const Outputs& outputs, bool strict)
      : selection_(selection), outputs_(outputs), strict_(strict) {}

  void add_named(const std::string& path) {
    struct stat status{};
    const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) return search_named(path.ends_with('/') ? path : path + '/');
    // Also one that this run leaves to another shard.
    if (!exists || outputs_.includes(identity_of(status))) outputs_.protect(path, "an input");
    if (!selection_.matches(path, false)) return;
    note_mesh(path, exists || path == "-");
    if (selection_.is_in_shard(path))
      found.jobs.push_back({path, exists ? static_cast<uint64_t>(status.st_size) : 0});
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

  void note_mesh(const std::string& path, bool exists) {
    outputs_.protect_side_files_of(path);
    found.has_mesh = found.has_mesh || exists;
  }

  // Each folder is searched once, by the way that takes the fewest links, and then the first in byte order.
  void search_named(const std::string& folder) {
    found.folders.push_back(folder);
    const size_t first = found.jobs.size();
    searched_.clear();
    for (links_ = {folder}; !links_.empty();) {
      for (const std::string& link : std::exchange(links_, {})) search(link);
    }
    std::ranges::sort(std::span(found.jobs).subspan(first), {}, &Job::path);
  }

  void search(const std::string& folder) {
    struct stat status{};
    if (stat(folder.c_str(), &status) == 0 && !searched_.insert(identity_of(status)).second) {
      found.repeated_folders.push_back(folder);
      return;
    }
    int failure = 0;
    for (const auto& [path, type] : entries_of(folder, failure)) {
      std::error_code ignored;
      if (type == DT_REG || !std::filesystem::is_directory(path, ignored)) {
        add_found(path);
      } else if (!selection_.excludes_folder(path)) {
        search_or_put_off(path);
      }
    }
    if (failure != 0 && selection_.is_in_shard(folder)) found.jobs.push_back({folder, 0, failure});
  }

  void search_or_put_off(const std::string& folder) {
    std::error_code ignored;
    if (!std::filesystem::is_symlink(folder, ignored)) return search(folder + '/');
    links_.insert(folder + '/');
  }

  void add_found(const std::string& path) {
    if (!selection_.matches(path, true)) return pass_over(path);
    if (!selection_.is_in_shard(path)) return note_mesh(path, true);
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      found.jobs.push_back({path});  // A broken link gets its error record.
    } else if (outputs_.includes(identity_of(status))) {
      // An earlier run's results may match --include, but a mesh is no place for them.
      if (format_of_name(path)) outputs_.protect(path, "an input");
    } else if (S_ISREG(status.st_mode)) {
      note_mesh(path, true);
      found.jobs.push_back({path, static_cast<uint64_t>(status.st_size)});
    }
  }

  // What the user's own globs leave out goes without saying.
  void pass_over(const std::string& path) {
    const OtherFormat* format = other_format_of_name(path);
    if (format == nullptr || !selection_.includes.empty() || !selection_.matches(path, false) ||
        !selection_.is_in_shard(path)) {
      return;
    }
    ++found.passed_over[format->name];
    if (strict_) found.jobs.push_back({.path = path, .passed_over = format});
  }

  const Selection& selection_;
  const Outputs& outputs_;
  bool strict_;
  std::set<FileIdentity> searched_;
  std::set<std::string> links_;  // To folders that are yet to be searched.
};

}  // namespace

bool Selection::matches(const std::string& path, bool found_in_folder) const {
  const bool included =
      includes.empty() ? !found_in_folder || format_of_name(path).has_value() : matches_any(includes, path);
  return included && !matches_any(excludes, path);
}

bool Selection::excludes_folder(const std::string& path) const {
  return matches_any(excludes, path) || matches_any(excludes, path + '/');
}

bool Selection::is_in_shard(const std::string& path) const { return stable_hash(path) % shards == shard; }

std::string FoundFiles::describe_passed_over() const {
  std::vector<std::pair<std::string_view, uint64_t>> kinds(passed_over.begin(), passed_over.end());
  std::ranges::stable_sort(kinds, std::ranges::greater(), [](const auto& kind) { return kind.second; });
  uint64_t total = 0;
  std::string list;
  for (const auto& [name, count] : kinds) {
    total += count;
    list += std::format("{}{} {}", list.empty() ? "" : ", ", with_thousands(count), name);
  }
  if (total == 0) return "";
  return std::format("skipped {} {} not read: {}", with_thousands(total),
                     total == 1 ? "file in a format that is" : "files in formats that are", list);
}

std::string FoundFiles::describe_lack() const {
  const bool names_one = !jobs.empty() && jobs[0].passed_over == nullptr;
  return "no mesh files were found" + (names_one ? " at " + quote(jobs[0].path) : "") +
         (passed_over.empty() ? "" : " (" + describe_passed_over() + ")");
}

FoundFiles find_files(const Selection& selection, const Outputs& outputs, bool strict) {
  if (selection.paths.empty() && !selection.list) {
    throw Error(ErrorCode::kUsage, "name a file, a folder or - for standard input, or use --files-from");
  }
  if (std::ranges::count(selection.paths, "-") + (selection.list == "-" ? 1 : 0) > 1) {
    throw Error(ErrorCode::kUsage, "standard input can be read only once");
  }
  Finder finder(selection, outputs, strict);
  for (const std::string& path : selection.paths) finder.add_named(path);
  if (selection.list) {
    outputs.protect(*selection.list, "an input, the list of files");
    for (const std::string& path : read_list(*selection.list, selection.nul_separated)) {
      if (!path.empty()) finder.add_named(path == "-" ? "./-" : path);
    }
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

}  // namespace meshgauge::cli
