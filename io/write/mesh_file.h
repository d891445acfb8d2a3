// Saves a mesh that came from an input, and says what that costs it.
#pragma once

#include "io/bytes/piece_file.h"
#include "io/input.h"
#include "io/write/writer.h"
#include "mesh/conventions.h"

namespace meshgauge {

struct SaveOptions {
  const MeshWriter* writer = nullptr;
  bool as_text = false;
  bool triangulates = false;
  bool replaces_input = false;  // Then any loss is refused.
  bool knows_of_unit = false;   // The user has named it, so its loss is no news.
  std::optional<UpAxis> up;     // Of an input whose format defines none.

  bool rounds_to_floats() const { return writer->rounds_to_floats(as_text); }
};

// A warning if single precision would move a vertex by a share of the mesh that matters, or collapse an edge.
// Throws if it can't hold a coordinate at all.
std::optional<Warning> judge_rounding(const HostMesh& mesh);

// Nothing appears before commit(). An unwritable path fails at construction.
class MeshFile {
 public:
  MeshFile(const std::string& path, const SaveOptions& options, unsigned threads)
      : path_(path), options_(options), out_(path, threads) {}

  // Returns the warnings about what is lost or assumed. `gone` is what the mesh has lost before.
  std::vector<Warning> write(HostMesh mesh, const Input& input, Contents gone = 0);

  // What write() did so that up stays up.
  const std::optional<UpAxisTurn>& turn() const { return turn_; }

  // What has been written, before it replaces anything.
  Source read_back() const { return out_.file.read_back(); }

  void commit();

  // The MTL file that was written with it, if any.
  const std::optional<std::string>& materials_path() const { return materials_path_; }

 private:
  std::vector<Warning> warnings_about_input(const MeshInfo& info, const Input& input) const;

  // Returns the names by which the OBJ finds its libraries.
  std::vector<std::string> provide_materials(const OutgoingMesh& mesh, const Input& input,
                                             std::vector<std::string>& losses);

  std::string path_;
  SaveOptions options_;
  PieceFile out_;
  std::optional<OutputFile> materials_;
  std::optional<std::string> materials_path_;
  std::optional<UpAxisTurn> turn_;
};

}  // namespace meshgauge
