#include <algorithm>
#include <atomic>

#include "io/colour_list.h"
#include "io/formats/obj/chunks.h"
#include "io/formats/obj/readers.h"
#include "io/head.h"
#include "io/lines/counts.h"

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

// Most files have none, and this is several times as quick as parsing. It errs only by saying yes.
bool may_have_colours(std::string_view text) {
  constexpr ptrdiff_t kBlanksWithColour = 6;
  if (text.find('\\') != std::string_view::npos || text.find('V') != std::string_view::npos) return true;
  for (size_t at = 0; (at = text.find('v', at)) != std::string_view::npos;) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (std::ranges::count_if(line, [](char letter) { return letter <= ' '; }) >= kBlanksWithColour)
      return true;
    at += line.size();
  }
  return false;
}

FileColours read_colours(const Input& input, Workers& workers) {
  const size_t chunk_count = divide_up(input.source.size(), kChunkBytes);
  std::atomic<bool> is_worth_parsing = false;
  std::vector<HostBuffer<char>> buffers(workers.size());
  workers.run(chunk_count, [&](size_t chunk, unsigned worker) {
    if (!is_worth_parsing &&
        may_have_colours(read_chunk(input.source, chunk, kChunkBytes, buffers[worker]).text)) {
      is_worth_parsing = true;
    }
  });
  if (!is_worth_parsing) return {};
  std::vector<ColourSink> chunks(chunk_count);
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
                            .up = UpAxis::kY,
                            .recognises = obj::recognises,
                            .read = obj::read,
                            .line_layout_of = obj::line_layout_of,
                            .read_colours = obj::read_colours};

}  // namespace meshgauge
