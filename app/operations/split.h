// `convert --split`: a file for each object, material or component.
#pragma once

#include "io/write/mesh_file.h"

namespace meshgauge {

enum class SplitBy : uint8_t { kObject, kMaterial, kComponent };
inline constexpr auto kSplitByNames = std::to_array<std::string_view>({"object", "material", "component"});

// A name from a file must neither lead out of the folder nor trouble a shell.
std::string as_part_of_file_name(std::string name);

// For "out/part.stl" and "lid", "out/part-lid.stl".
std::string path_with_suffix(const std::string& path, std::string_view suffix);

void merge_objects(HostMesh& mesh);

class SplitMesh {
 public:
  struct Part {
    std::string name;
    std::string path;
    std::vector<uint32_t> triangles;
  };

  // The files will lie beside `path`. Throws if there would be none, or too many.
  SplitMesh(HostMesh mesh, SplitBy by, bool merges_each, const std::string& path);

  const std::vector<Part>& parts() const { return parts_; }

  // The files appear together. check(warnings) sees those of each before that, and may throw. Returns the
  // distinct ones.
  std::vector<Warning> write(const Input& input, SaveOptions options, unsigned threads, Contents gone,
                             const std::function<void(const std::vector<Warning>&)>& check);

  // Of all that write() wrote, with side files.
  const std::vector<std::string>& written_paths() const { return written_paths_; }

 private:
  HostMesh whole_;
  bool merges_each_;
  std::vector<Part> parts_;
  std::vector<std::string> written_paths_;
};

}  // namespace meshgauge
