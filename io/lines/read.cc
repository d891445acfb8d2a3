#include "io/lines/read.h"

#include "io/formats/obj/readers.h"
#include "io/lines/plain_readers.h"

namespace meshgauge::lines {

std::optional<Layout> layout_of(const Input& input, const ReadOptions& options) {
  if (input.format->line_layout_of == nullptr) return std::nullopt;
  try {
    return input.format->line_layout_of(input, options);
  } catch (const Error&) {
    return std::nullopt;  // It may only be that the header is longer than the start that a stream has shown.
  }
}

std::optional<HostMesh> read_chunks(const Layout& layout, const Text& text, const Input& input,
                                    const ReadOptions& options, Workers& workers) {
  if (std::holds_alternative<ObjLayout>(layout)) return obj::read_natively(text, input, options, workers);
  ChunkReader reader(options, workers, OddChunks::kEndTheReading);
  const auto* records = std::get_if<RecordLayout>(&layout);
  if (!(records != nullptr ? read_records(*records, text, reader) : read_facets(text, reader))) {
    return std::nullopt;
  }
  if (std::ranges::any_of(reader.chunks(),
                          [&](const PlacedChunk& chunk) { return chunk.is_odd(reader.total()); })) {
    return std::nullopt;
  }
  HostMesh mesh = reader.finish();
  const bool fits = std::visit(
      [&](const auto& each) { return describe(each, reader.tally(), input, options, mesh.info); }, layout);
  return fits ? std::optional(std::move(mesh)) : std::nullopt;
}

void describe_counts(const Counts& counts, MeshInfo& info) {
  info.faces = counts.faces;
  info.texcoords = counts.texcoords;
  info.normals = counts.normals;
  info.lines = counts.polylines;
  info.points = counts.points;
  info.end_labels(counts.triangles);
}

}  // namespace meshgauge::lines
