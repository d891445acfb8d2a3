#include "cli/batch/paths.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "core/error.h"
#include "geometry/hash.h"
#include "io/encoding.h"
#include "io/input.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

FileIdentity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

// A glob matches the whole path, or its end from any slash on. "**/" also stands for no folder at all.
bool matches(const std::string& glob, const std::string& path) {
  const int flags = glob.find('/') == std::string::npos ? FNM_PATHNAME : 0;
  for (size_t start = 0;; ++start) {
    if (fnmatch(glob.c_str(), path.c_str() + start, flags) == 0) return true;
    start = path.find('/', start);
    if (start == std::string::npos) break;
  }
  const size_t any_depth = glob.find("**/");
  return any_depth != std::string::npos && matches(std::string(glob).erase(any_depth, 3), path);
}

bool matches_any(const std::vector<std::string>& globs, const std::string& path) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, path); });
}

// 64-bit FNV-1a, mixed. Shards of runs that are under way depend on it, so it never changes.
uint64_t stable_hash(std::string_view path) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : path) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return mix(hash);
}

class Finder {
 public:
  Finder(const Selection& selection, const std::optional<std::string>& output) : selection_(selection) {
    struct stat status{};
    if (output && stat(output->c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      output_ = identity_of(status);
    }
  }

  void add_named(const std::string& path) {
    struct stat status{};
    const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
      const std::string folder = path.ends_with('/') ? path : path + '/';
      found.folders.push_back(folder);
      const size_t first = found.jobs.size();
      search(folder, identity_of(status));
      std::ranges::sort(std::span(found.jobs).subspan(first), {}, &Job::path);
    } else if (selection_.admits(path, false)) {
      if (exists && identity_of(status) == output_) {
        throw Error(ErrorCode::kUsage, "the output " + quote(path) + " is also an input");
      }
      found.jobs.push_back({path, exists ? static_cast<uint64_t>(status.st_size) : 0});
    }
  }

  void add_listed(const std::string& list) {
    std::string text;
    try {
      Source source = Source::open(list);
      if (!selection_.nul_separated) normalize_encoding(source, source.peek(0, 64));
      text = source.peek(0, source.size());
    } catch (const Error& error) {
      throw Error(error.code(), printable(list) + ": " + error.what());
    }
    if (!selection_.nul_separated && text.find('\0') != std::string::npos) {
      throw Error(ErrorCode::kUsage, "the list of files holds NUL bytes; add -0");
    }
    for (size_t begin = 0; begin < text.size();) {
      const size_t end = std::min(text.find(selection_.nul_separated ? '\0' : '\n', begin), text.size());
      std::string path = text.substr(begin, end - begin);
      if (!selection_.nul_separated && path.ends_with('\r')) path.pop_back();
      if (!path.empty()) add_named(path == "-" ? "./-" : path);
      begin = end + 1;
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

  // Links are followed, except to a folder that the search is already in or under.
  void search(const std::string& folder, FileIdentity identity) {
    if (std::ranges::find(ancestors_, identity) != ancestors_.end()) return;
    ancestors_.push_back(identity);
    int failure = 0;
    for (const auto& [path, type] : entries_of(folder, failure)) {
      const bool admitted = selection_.admits(path, true);
      if (type != DT_REG || admitted) add_found(path, admitted);
    }
    if (failure != 0 && stable_hash(folder) % selection_.shards == selection_.shard) {
      found.jobs.push_back({folder, 0, failure});
    }
    ancestors_.pop_back();
  }

  void add_found(const std::string& path, bool admitted) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      if (admitted) found.jobs.push_back({path});  // A broken link gets its error record.
    } else if (S_ISDIR(status.st_mode)) {
      if (!matches_any(selection_.excludes, path) && !matches_any(selection_.excludes, path + '/')) {
        search(path + '/', identity_of(status));
      }
    } else if (admitted && S_ISREG(status.st_mode) && identity_of(status) != output_) {
      found.jobs.push_back({path, static_cast<uint64_t>(status.st_size)});
    }
  }

  const Selection& selection_;
  std::optional<FileIdentity> output_;
  std::vector<FileIdentity> ancestors_;
};

}  // namespace

bool Selection::admits(const std::string& path, bool found_in_folder) const {
  const bool included =
      includes.empty() ? !found_in_folder || format_of_name(path).has_value() : matches_any(includes, path);
  return included && !matches_any(excludes, path) && stable_hash(path) % shards == shard;
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return a != "-" && b != "-" && (a == b || std::filesystem::equivalent(a, b, missing));
}

void refuse_mesh_extension(const std::string& output) {
  if (!format_of_name(output)) return;
  throw Error(ErrorCode::kUsage,
              "the output " + quote(output) + " has a mesh's extension, but would hold no mesh");
}

FoundFiles find_files(const Selection& selection, const std::optional<std::string>& output) {
  if (selection.paths.empty() && !selection.list) {
    throw Error(ErrorCode::kUsage, "name a file, a folder or - for standard input, or use --files-from");
  }
  if (std::ranges::count(selection.paths, "-") + (selection.list == "-" ? 1 : 0) > 1) {
    throw Error(ErrorCode::kUsage, "standard input can be read only once");
  }
  if (output) refuse_mesh_extension(*output);
  Finder finder(selection, output);
  for (const std::string& path : selection.paths) finder.add_named(path);
  if (selection.list) finder.add_listed(*selection.list);
  return std::move(finder.found);
}

}  // namespace meshgauge::cli
