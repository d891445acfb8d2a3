#include "io/colour_list.h"
#include "io/head.h"
#include "io/lines/counts.h"
#include "io/obj/chunks.h"
#include "io/obj/readers.h"

namespace meshgauge {
namespace obj {
namespace {

bool recognises(std::string_view head) { return starts_like_obj(without_leading_comments(head)); }

HostMesh read(const Input& input, const ReadOptions& options, Workers& workers) {
  return options.use_tinyobjloader ? read_with_tinyobjloader(input, options)
                                   : read_natively({&input.source}, input, options, workers);
}

std::optional<Layout> line_layout_of(const Input& /*input*/, const ReadOptions& options) {
  return options.use_tinyobjloader ? std::nullopt : std::optional<Layout>(ObjLayout());
}

// A colour follows the position on its line.
struct ColourSink : CountingSink {
  static constexpr bool kReadsValues = true;

  ColourSink() : CountingSink({}) {}
  void position(Vec3 /*value*/, const char* begin, const char* end) {
    colours.set_from_text(counts.positions++, {begin, end}, 3);
  }

  ColourList colours;
};

Colours read_colours(const Input& input, Workers& workers) {
  std::vector<ColourSink> chunks(divide_up(input.source.size(), kChunkBytes));
  workers.run(chunks.size(), [&](size_t chunk, unsigned) {
    HostBuffer<char> buffer;
    ColourSink sink;  // Neighbours in the vector would share a cache line.
    parse_chunk(read_chunk(input.source, chunk, kChunkBytes, buffer).text, sink);
    chunks[chunk] = std::move(sink);
  });
  ColourList all;
  size_t vertices = 0;
  for (const ColourSink& chunk : chunks) {
    all.append(vertices, chunk.colours);
    vertices += chunk.counts.positions;
  }
  return {all.finish(vertices)};
}

}  // namespace
}  // namespace obj

constexpr Format kObjFormat{.name = "obj",
                            .title = "OBJ",
                            .extensions = ".obj ",
                            .saved_as = "obj",
                            .has_side_files = true,
                            .recognises = obj::recognises,
                            .read = obj::read,
                            .line_layout_of = obj::line_layout_of,
                            .read_colours = obj::read_colours};

}  // namespace meshgauge
