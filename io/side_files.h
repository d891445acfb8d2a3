// The files that a mesh names, such as material libraries and buffers. Readers reach them only through this.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/input.h"

namespace meshgauge {

// Names may have backslashes for slashes. Those of a mesh in an archive lead only to members of that.
class SideFiles {
 public:
  // The path of each file that is opened is added to `opened`.
  SideFiles(const Input& mesh, std::vector<std::string>& opened);

  // For a file whose bytes become geometry. Throws unless it lies under the mesh's folder or the asset root.
  std::string locate_data(std::string_view name) const;

  // For one that only says how the mesh looks. It may lie anywhere. Exporters often write a path of the
  // machine that they ran on, so one that isn't there is looked for beside the mesh.
  std::string locate_appearance(std::string_view name) const;

  // These three take a path that was located.
  bool exists(const std::string& path) const;
  std::string identity_of(const std::string& path) const;  // The same for each way to one file.
  Source open(const std::string& path);

 private:
  Archive* archive_;
  std::filesystem::path folder_;
  const std::optional<std::string>& asset_root_;
  std::vector<std::string>& opened_;
};

Error not_a_local_file();

// The way from `folder` down to `path`, judged by their names alone. Nothing if it doesn't lie under it.
std::optional<std::filesystem::path> way_down(const std::filesystem::path& folder,
                                              const std::filesystem::path& path);

}  // namespace meshgauge
