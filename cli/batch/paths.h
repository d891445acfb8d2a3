// Which files a run takes, and in what order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace meshgauge::cli {

struct Selection {
  std::vector<std::string> paths;
  std::optional<std::string> list;
  bool nul_separated = false;
  std::vector<std::string> includes;
  std::vector<std::string> excludes;
  std::uint64_t shard = 0;
  std::uint64_t shards = 1;

  // Whether the globs and the shard admit a file. In a folder it needs a mesh's extension, unless includes
  // decide.
  bool admits(const std::string& path, bool found_in_folder) const;
};

struct Job {
  std::string path;
  std::uint64_t bytes = 0;
  int folder_errno = 0;  // If this is a folder that couldn't be read.
};

struct FoundFiles {
  std::vector<Job> jobs;
  std::vector<std::string> folders;  // Those that were named, each ending in a slash.
};

// Whether both name one file, by any path or link.
bool is_same_file(const std::string& a, const std::string& b);

// For an output that holds no mesh. Such a name is a slip that would cost one.
void refuse_mesh_extension(const std::string& output);

// Throws a usage error if the file `output` is among the inputs.
FoundFiles find_files(const Selection& selection, const std::optional<std::string>& output = {});

}  // namespace meshgauge::cli
