// What the user says about which files to take.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace meshgauge {

struct FileSelection {
  std::vector<std::string> paths;
  std::optional<std::string> list;
  bool nul_separated = false;
  std::vector<std::string> includes;
  std::vector<std::string> excludes;
  bool opens_archives = false;  // Those in folders. A named one is always opened.
  std::uint64_t shard = 0;
  std::uint64_t shards = 1;

  // Whether the globs admit a file. In a folder it needs a mesh's extension, unless includes decide.
  bool matches(const std::string& path, bool found_in_folder) const;

  // The same for a member of an archive. A glob that admits the archive admits its meshes.
  bool matches_member(const std::string& archive, const std::string& member) const;

  bool excludes_folder(const std::string& path) const;
  bool is_in_shard(const std::string& path) const;

  // How a search of `folder` would spell the file, whether or not it is there. Nothing if it would leave it
  // out.
  std::optional<std::string> as_found_in(const std::string& folder, const std::string& file) const;
};

}  // namespace meshgauge
