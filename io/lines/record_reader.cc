#include "io/lines/plain_readers.h"
#include "io/lines/record_grammar.h"
#include "io/lines/wide_numbers.h"
#include "io/text.h"

namespace meshgauge::lines {
namespace {

// Passes up to `lines` line feeds of `text`, and takes them off. Returns how many bytes that was.
size_t pass_lines(std::string_view text, uint64_t& lines) {
  constexpr size_t kBlock = 1024;
  size_t at = 0;
  for (; at + kBlock <= text.size() && lines > kBlock; at += kBlock) {
    lines -= count_line_feeds(text.substr(at, kBlock));
  }
  for (; at < text.size() && lines > 0; ++at) lines -= text[at] == '\n' ? 1 : 0;
  return at;
}

class FirstLines final : public Stream {
 public:
  FirstLines(Stream& text, uint64_t lines) : text_(text), lines_(lines) {}

 private:
  size_t produce(std::span<char> into) override {
    const std::string_view next = text_.peek(1).substr(0, into.size());
    const size_t count = next.copy(into.data(), pass_lines(next, lines_));
    text_.consume(count);
    return count;
  }

  Stream& text_;
  uint64_t lines_;
};

// Each short cut returns the next line, or null to leave this one to the grammar.
MG_AVX2_INLINE const char* read_plain_vertex(const VertexColumns& columns, const char* line,
                                             Collector& collector) {
  VertexValues values;
  const char* at = read_decimals<3>(line, values.position);
  if (at == nullptr || !is_space(*at)) return nullptr;
  if (const char* next = columns.count == 3 ? next_line(at) : nullptr) {
    collector.position(values.position, at, at);
    return next;
  }
  const bool has_normal_next = columns.nx == 3 && columns.ny == 4 && columns.nz == 5 && *at == ' ';
  const char* after_normal = has_normal_next ? read_decimals<3>(at + 1, values.normal) : nullptr;
  const bool took_normal = after_normal != nullptr && is_space(*after_normal);
  Fields fields(took_normal ? after_normal : at, number_tables());
  return after_line_end(finish_vertex(columns, took_normal ? 6 : 3, values, fields, collector));
}

MG_AVX2_INLINE const char* read_plain_face(const VertexColumns& columns, const char* line,
                                           Collector& collector) {
  const bool is_quad = line[0] == '4';
  if ((line[0] != '3' && !is_quad) || line[1] != ' ') return nullptr;
  const Runs runs(line + 2);
  const auto [a, b, c, d] = runs.values;
  if (*runs.ends[0] != ' ' || *runs.ends[1] != ' ' || a == 0 || b == 0 || c == 0) return nullptr;
  if (is_quad && (*runs.ends[2] != ' ' || d == 0)) return nullptr;
  const char* next = next_line(runs.ends[is_quad ? 3 : 2]);
  if (next == nullptr) return nullptr;
  if (columns.nx == kNone && columns.u == kNone) {
    collector.plain_triangle(a + 1, b + 1, c + 1, false);
    if (is_quad) collector.plain_triangle(a + 1, c + 1, d + 1, true);
    return next;
  }
  const Corner first = corner_at(columns, a, collector);
  const Corner third = corner_at(columns, c, collector);
  collector.triangle(first, corner_at(columns, b, collector), third, false);
  if (is_quad) collector.triangle(first, third, corner_at(columns, d, collector), true);
  return next;
}

MG_AVX2 const char* read_plain_vertices(const VertexColumns& columns, const char* line, const char* end,
                                        Collector& collector) {
  if (columns.x != 0 || columns.y != 1 || columns.z != 2) return line;
  while (const char* next = line < end ? read_plain_vertex(columns, line, collector) : nullptr) line = next;
  return line;
}

MG_AVX2 const char* read_plain_faces(const RecordLayout& layout, const char* line, const char* end,
                                     Collector& collector) {
  const bool may_end_at_corners =
      layout.numbers_after_corners == 0 || layout.numbers_after_corners == RecordLayout::kAnyNumber;
  if (layout.numbers_before_corners != 0 || !may_end_at_corners) return line;
  const VertexColumns columns = layout.columns;
  while (const char* next = line < end ? read_plain_face(columns, line, collector) : nullptr) line = next;
  return line;
}

template <bool kAreFaces>
ChunkReader::Collect collecting(const RecordLayout& layout, Instructions instructions) {
  return [&layout, instructions](std::string_view text, Collector& collector) {
    const auto short_cut = [&](const char* at, const char* end) {
      return kAreFaces ? read_plain_faces(layout, at, end, collector)
                       : read_plain_vertices(layout.columns, at, end, collector);
    };
    const auto grammar = [&](std::string_view lines) __attribute__((flatten)) {
      const NumberTables& tables = number_tables();
      const char* at = lines.begin();
      while (at < lines.end()) {
        at = after_line_end(kAreFaces ? parse_face(layout, at, collector, tables)
                                      : parse_vertex(layout, at, collector, tables));
      }
      return at;
    };
    parse_with_short_cut(text, instructions, short_cut, grammar);
  };
}

bool any_line(std::string_view /*line*/) { return true; }

}  // namespace

// Blank lines among the vertices make this too early. Then too few vertices are counted, and the file is
// declined.
uint64_t find_faces(const RecordLayout& layout, const Source& source, size_t chunk_bytes, Workers& workers) {
  if (layout.faces == 0) return source.size();
  constexpr uint64_t kMinLineBytes = 6;
  std::vector<HostBuffer<char>> buffers(workers.size());
  const auto pass_chunk = [&](uint64_t offset, uint64_t& lines, HostBuffer<char>& buffer) {
    buffer.resize(std::min<uint64_t>(chunk_bytes, source.size() - offset));
    source.read(offset, buffer);
    return pass_lines({buffer.data(), buffer.size()}, lines);
  };
  uint64_t lines = layout.vertices;
  for (uint64_t offset = layout.header_bytes; offset < source.size();) {
    // As much as the remaining lines are sure to take, and a chunk for each thread.
    const uint64_t bytes =
        std::min(source.size() - offset,
                 std::max(kMinLineBytes * std::min(lines, source.size()), chunk_bytes * workers.size()));
    std::vector<uint64_t> left(divide_up(bytes, chunk_bytes), lines);
    std::vector<size_t> passed(left.size());
    workers.run(left.size(), [&](size_t chunk, unsigned worker) {
      uint64_t own = left[chunk];
      passed[chunk] = pass_chunk(offset + chunk * chunk_bytes, own, buffers[worker]);
      left[chunk] = own;
    });
    if (left[0] == 0) return offset + passed[0];
    const uint64_t sought = lines;
    for (size_t chunk = 0; chunk < left.size(); ++chunk, offset += chunk_bytes) {
      if (sought - left[chunk] >= lines) return offset + pass_chunk(offset, lines, buffers[0]);
      lines -= sought - left[chunk];
    }
  }
  return source.size();
}

bool read_records(const RecordLayout& layout, const Text& text, ChunkReader& reader) {
  const ReadOptions& options = reader.options();
  const auto read_both = [&](const Text& vertices, const Text& faces) {
    return reader.read(vertices, any_line, collecting<false>(layout, options.instructions)) &&
           reader.read(faces, any_line, collecting<true>(layout, options.instructions));
  };
  if (text.stream != nullptr) {
    text.stream->consume(layout.header_bytes);
    FirstLines vertices(*text.stream, layout.faces == 0 ? UINT64_MAX : layout.vertices);
    return read_both({nullptr, &vertices, text.bytes_read}, text);
  }
  const uint64_t faces_offset = find_faces(layout, *text.source, options.chunk_bytes, reader.workers());
  const Source vertices = text.source->part(layout.header_bytes, faces_offset - layout.header_bytes);
  const Source faces = text.source->part(faces_offset, text.source->size() - faces_offset);
  return read_both({&vertices}, {&faces});
}

bool describe(const RecordLayout& layout, const Tally& tally, const Input& /*input*/,
              const ReadOptions& /*options*/, MeshInfo& info) {
  describe_counts(tally.counts, info);
  return tally.counts.positions == layout.vertices && tally.counts.faces == layout.faces &&
         layout.vertices > 0;
}

}  // namespace meshgauge::lines
