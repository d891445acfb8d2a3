// Saves a mesh that came from an input, and says what that costs it.
#pragma once

#include <deque>

#include "io/bytes/piece_file.h"
#include "io/formats/gltf/primitive_edits.h"
#include "io/input.h"
#include "io/write/writer.h"
#include "mesh/conventions.h"

namespace meshgauge {

struct SaveOptions {
  const MeshWriter* writer = nullptr;
  bool as_text = false;
  bool triangulates = false;
  bool replaces_input = false;  // Then any loss is refused.
  bool is_as_read = false;      // Nothing has changed the mesh but its unit, so its scene can be kept.
  bool knows_of_unit = false;   // The user has named it, so its loss is no news.
  std::optional<UpAxis> up;     // Of an input whose format defines none.

  PrimitiveEdits edits;  // What has changed in a scene that is kept.

  bool rounds_to_floats() const { return writer->rounds_to_floats(as_text); }

  // Whether a glTF's whole scene can be copied, if it is as it was read.
  bool can_keep_scene(const Input& input, const MeshInfo& info) const {
    return input.format == &kGltfFormat && writer->format == &kGltfFormat && !replaces_input &&
           fabs(info.scale * info.unit.value_or(1) - 1) < 1e-12;
  }
};

// A warning if single precision would move a vertex by a share of the mesh that matters, or collapse an edge.
// Throws if it can't hold a coordinate at all.
std::optional<Warning> judge_rounding(const HostMesh& mesh);

// Nothing appears before commit(). An unwritable path fails at construction.
class MeshFile {
 public:
  MeshFile(const std::string& path, SaveOptions options, unsigned threads)
      : path_(path), options_(std::move(options)), out_(path, threads) {}

  // Returns the warnings about what is lost or assumed. `gone` is what the mesh has lost before.
  std::vector<Warning> write(HostMesh mesh, const Input& input, Contents gone = 0);

  // What write() did so that up stays up.
  const std::optional<UpAxisTurn>& turn() const { return turn_; }

  // What has been written, before it replaces anything.
  Source read_back() const { return out_.file.read_back(); }

  void commit();

  // In place of commit(), for one of several meshes.
  void stage_in(OutputSet& set);

  // The MTL file and the images that were written with it.
  const std::vector<std::string>& side_paths() const { return side_paths_; }

 private:
  // Copies a glTF's whole scene.
  std::vector<Warning> repack(const Input& input, const MeshInfo& info);

  std::vector<Warning> warnings_about_input(const MeshInfo& info, const Input& input) const;

  // Returns the names by which the OBJ finds its libraries.
  std::vector<std::string> provide_materials(const OutgoingMesh& mesh, const Input& input,
                                             std::vector<std::string>& losses, Contents& lost);
  void add_side_file(const std::string& path, std::string_view bytes);

  std::string path_;
  SaveOptions options_;
  PieceFile out_;
  std::deque<OutputFile> side_files_;
  std::vector<std::string> side_paths_;
  std::optional<UpAxisTurn> turn_;
};

}  // namespace meshgauge
