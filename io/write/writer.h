// The formats that are written.
#pragma once

#include "core/geometry/floats.h"
#include "io/bytes/piece_writer.h"
#include "io/format.h"
#include "io/write/outgoing.h"

namespace meshgauge {

struct WriteOptions {
  bool as_text = false;              // For a format that has both forms.
  std::vector<std::string> remarks;  // Whole lines, in the format's own spelling.
  std::vector<std::string> material_libraries;
  Vec3 origin{};  // What has been subtracted from the positions. See MeshWriter::origin_for().
};

// Each returns what its file doesn't hold, whether or not the mesh has that.
Contents write_obj(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);
Contents write_stl(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);
Contents write_ply(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);
Contents write_off(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);
Contents write_glb(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);
Contents write_three_mf(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);

struct MeshWriter {
  enum class Numbers : uint8_t { kDoubles, kFloats, kFloatsUnlessText };

  std::string_view extension;  // Without the dot.
  const Format* format;
  Contents (*write)(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out);
  Numbers numbers = Numbers::kDoubles;
  Faces faces = Faces::kPolygons;
  bool holds_clouds = true;
  bool holds_origin = false;

  // The point that the file's positions should count from. It is 0 unless the mesh lies so far out that
  // floats would blur it, and the format can hold an origin apart from them.
  Vec3 origin_for(const HostMesh& mesh) const;

  bool rounds_to_floats(bool as_text) const {
    return numbers == Numbers::kFloats || (numbers == Numbers::kFloatsUnlessText && !as_text);
  }
};

void move_positions(HostMesh& mesh, Vec3 by);

std::span<const std::string_view> written_extensions();

// In any case. Null if there is none.
const MeshWriter* writer_for(std::string_view extension);

// As the rest of a line, where no reader takes a part of it for a comment or a continuation.
std::string as_line_of_text(std::string_view name);

// kOddCharacters if `spelt` changes one of the names, and else 0.
Contents respelling(const Labels& labels, std::string (*spelt)(std::string_view));

}  // namespace meshgauge
