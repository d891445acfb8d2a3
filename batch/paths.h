// Which files a run takes, and in what order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "batch/outputs.h"
#include "io/other_formats.h"

namespace meshgauge {

struct FileSelection {
  std::vector<std::string> paths;
  std::optional<std::string> list;
  bool nul_separated = false;
  std::vector<std::string> includes;
  std::vector<std::string> excludes;
  std::uint64_t shard = 0;
  std::uint64_t shards = 1;

  // Whether the globs admit a file. In a folder it needs a mesh's extension, unless includes decide.
  bool matches(const std::string& path, bool found_in_folder) const;
  bool excludes_folder(const std::string& path) const;
  bool is_in_shard(const std::string& path) const;

  // How a search of `folder` would spell the file, whether or not it is there. Nothing if it would leave it
  // out.
  std::optional<std::string> as_found_in(const std::string& folder, const std::string& file) const;
};

struct Job {
  std::string path;
  std::uint64_t bytes = 0;
  int folder_errno = 0;                      // If this is a folder that couldn't be read.
  const OtherFormat* passed_over = nullptr;  // If it is only here to get an error record.
};

struct FoundFiles {
  std::vector<Job> jobs;
  std::vector<std::string> folders;        // Those that were named, each ending in a slash.
  std::set<std::string> repeated_folders;  // Other ways to folders that were searched, likewise.
  std::map<std::string_view, std::uint64_t> passed_over;  // 3D files in folders, by the name of their format.
  bool has_mesh = false;                                  // Whether a chosen file exists, in whatever shard.

  bool is_in_repeated_folder(const std::string& path) const;

  // One line that counts those by kind. Empty if there are none.
  std::string describe_passed_over() const;

  // "no mesh files were found", and what was found instead.
  std::string describe_lack() const;
};

// With --strict, the files that are passed over become jobs too. The `expected` ones are chosen by their own
// ways through linked folders, even if a search has come to them by another. Throws a usage error if an
// output is among the inputs.
FoundFiles find_files(const FileSelection& selection, const Outputs& outputs, const LoadOptions& load,
                      std::span<const std::string> expected = {});

// A mistyped name or an unmounted disk must not wipe out earlier results.
void protect_earlier_results(const FoundFiles& found, const std::optional<std::string>& output, bool resumes);

}  // namespace meshgauge
