// The meshes and textures that `robot` writes beside its output. MuJoCo drops the folders from their paths,
// and reads only binary STL of up to 200,000 triangles, and the first object of an OBJ.
#pragma once

#include <deque>

#include "io/write/mesh_file.h"

namespace meshgauge {

class RobotFiles {
 public:
  static constexpr size_t kMostStlTriangles = 200'000;

  explicit RobotFiles(std::string output) : output_(std::move(output)) {}

  // These two return the name of the file that it will be. `title` goes into that.
  std::string add_mesh(std::string_view title, HostMesh mesh, const Input* source);
  std::string add_bytes(std::string_view title, std::string_view extension, std::string bytes);

  std::vector<std::string> paths() const;

  // They appear when `set` is committed. Returns the paths of all, with their side files.
  std::vector<std::string> write(OutputSet& set, unsigned threads, Warnings& warnings);

 private:
  struct File {
    std::string path;
    std::string bytes;  // Empty for a mesh.
    HostMesh mesh;
    const Input* source = nullptr;
  };

  File& add(std::string_view title, std::string_view extension);

  std::string output_;
  std::set<std::string> stems_;  // In lower case. MuJoCo names a mesh by its stem.
  std::deque<File> files_;
};

}  // namespace meshgauge
