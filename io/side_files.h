// The files that a mesh names, such as material libraries, buffers and textures. Readers reach them only
// through this, so that a downloaded model can't make a private file part of an output.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/input.h"
#include "io/named_folders.h"

namespace meshgauge {

// A side file may lie below the model's folder, the ROS package that holds the model, the asset root or a
// folder on the command line. A link may lead out of those only into the store that the model's own link
// leads to. The side files of a mesh in an archive are members of that.
class SideFiles {
 public:
  // The paths that are opened go into `info`, with all else that it says of side files.
  SideFiles(const Input& mesh, MeshInfo& info);

  // Each of these two gives a path, at which there may be no file, or nothing if the name leads outside.
  // Names may have backslashes for slashes. One from another machine is looked for by its last parts.

  // For a file whose bytes become geometry. Another file of the same name would give wrong numbers, so a
  // relative name is taken as it is.
  std::optional<std::string> locate_data(std::string_view name);

  // For one that only says how the mesh looks. `named_in` is the side file that has the name, if any.
  std::optional<std::string> locate_appearance(std::string_view name, const std::string& named_in = "");

  // For package://NAME/REST, from the folder that is given for it, or else one of that name around or beside
  // the mesh. If the mesh names no other package, it may have been renamed. Any other name goes to
  // locate_data().
  std::optional<std::string> locate_in_package(std::string_view name,
                                               const std::map<std::string, std::string>& packages,
                                               bool is_only_package);

  // For a texture that isn't opened. Outputs then spare it, and writers warn if it lies outside.
  void note_texture(std::string_view name, const std::string& named_in = "");

  // These five take a path that was located.
  bool exists(const std::string& path);
  std::string identity_of(const std::string& path) const;  // The same for each way to one file.
  Source open(const std::string& path);
  Source open_image(const std::string& path);  // It isn't listed among the side files.
  Input open_mesh(const std::string& path);    // Its own side files may lie where this mesh's may.

  const Input& mesh() const { return mesh_; }

 private:
  using Path = std::filesystem::path;

  struct Root {
    ResolvedPath place;
    std::optional<std::string> name;  // If it is a folder on the command line.
  };

  std::optional<std::string> locate(std::string_view name, const Path& base, bool is_appearance);
  std::optional<std::string> find_by_last_parts(const Path& named, const Path& base, bool looks_in_all_roots);
  std::vector<Path> enclosing_folders() const;
  std::optional<Path> find_package(const std::string& name) const;
  std::optional<Path> find_folder_with(const Path& way);
  std::optional<std::string> admit(const Path& base, const Path& named);
  bool is_below_a_root(const Path& path, Path ResolvedPath::* spelling);
  const std::vector<Root>& roots();

  const Input& mesh_;
  MeshInfo& info_;
  Path folder_;
  std::vector<Root> roots_;  // Those that hold the mesh, and the asset root. Empty until they are needed.
};

// The NAME of package://NAME/REST, or else empty.
std::string_view package_in(std::string_view name);

// Says that a side file of the mesh lies outside, and what would let it in. `kind` is such as "texture".
std::string describe_outside(const Input& mesh, std::string_view kind, std::string_view name);

}  // namespace meshgauge
