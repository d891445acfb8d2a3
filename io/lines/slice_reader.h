// Reads text that lies in an executor's memory: the GPU's reader. Each item takes the lines that start in
// its slice of the text. One pass counts them, and a second parses into place.
#pragma once

#include <optional>

#include "core/exec/atomics.h"
#include "core/exec/executor.h"
#include "io/formats/obj/grammar.h"
#include "io/lines/facet_grammar.h"
#include "io/lines/read.h"
#include "io/lines/record_grammar.h"

namespace meshgauge::lines {

inline constexpr size_t kSliceBytes = 64;
static_assert(kSliceBytes + 16 <= kTextPadding);

// Where the second pass writes. An array that isn't kept is null.
struct Destination {
  Counts total;
  Vec3* positions;
  Vec2* texcoords;
  Vec3* normals;
  Triangle* triangles;
  Triangle* triangle_texcoords;
  Triangle* triangle_normals;
  uint8_t* continues_face;
  NameRecord* records;
  char* names;
  uint32_t* is_odd;  // Set by any line that isn't plain.
};

// Counts as it writes, so it can't write more than the first pass made room for.
class WritingSink : public CountingSink {
 public:
  static constexpr bool kReadsValues = true;

  MG_HD WritingSink(const Counts& before, const Destination& to) : CountingSink(before), to_(to) {}

  MG_HD void position(Vec3 value, const char* /*begin*/, const char* /*end*/) {
    put(to_.positions, counts.positions++, value);
  }
  MG_HD void texcoord(Vec2 value) { put(to_.texcoords, counts.texcoords++, value); }
  MG_HD void normal(Vec3 value) { put(to_.normals, counts.normals++, value); }

  MG_HD Corner resolve(Indices indices, const char* /*at*/) const {
    return {checked(indices.position, counts.positions, to_.total.positions),
            checked(indices.texcoord, counts.texcoords, to_.total.texcoords),
            checked(indices.normal, counts.normals, to_.total.normals)};
  }

  MG_HD void triangle(Corner a, Corner b, Corner c, bool continues) {
    const size_t index = counts.triangles++;
    put(to_.triangles, index, {a.position, b.position, c.position});
    put(to_.triangle_texcoords, index, {a.texcoord, b.texcoord, c.texcoord});
    put(to_.triangle_normals, index, {a.normal, b.normal, c.normal});
    put(to_.continues_face, index, static_cast<uint8_t>(continues));
  }

  MG_HD void name(NameKind kind, const char* begin, const char* end) {
    to_.records[counts.names++] = {counts.triangles, counts.lines + 1, static_cast<uint32_t>(end - begin),
                                   kind};
    while (begin < end) to_.names[counts.name_bytes++] = *begin++;
  }

  MG_HD void note(Note /*what*/, const char* /*at*/) const { shared_store(to_.is_odd, 1); }

 private:
  template <class T>
  static MG_HD void put(T* values, size_t index, T value) {
    if (values != nullptr) values[index] = value;
  }

  MG_HD uint32_t checked(Index index, uint64_t so_far, uint64_t total) const {
    const uint32_t place = resolve_index(index, so_far, total);
    if (place == kNone && index != kAbsent) shared_store(to_.is_odd, 1);
    return place;
  }

  const Destination& to_;
};

// These three take any line of a text on its own.
struct ObjLine {
  static constexpr const char* kName = "parse_obj";

  template <class Sink>
  MG_HD void parse(const char* line, Sink& sink, const NumberTables& tables) const {
    obj::LineParser(sink, tables).parse(line);
  }
};

struct RecordLine {
  static constexpr const char* kName = "parse_records";
  RecordLayout layout;
  const char* first_vertex;
  const char* first_face;

  template <class Sink>
  MG_HD void parse(const char* line, Sink& sink, const NumberTables& tables) const {
    if (line >= first_face) {
      parse_face(layout, line, sink, tables);
    } else if (line >= first_vertex) {
      parse_vertex(layout, line, sink, tables);
    }
  }
};

struct FacetLine {
  static constexpr const char* kName = "parse_facets";
  const char* first_line;

  // A facet's first line reads all seven. So no line is left out if each statement is followed by another.
  template <class Sink>
  MG_HD void parse(const char* line, Sink& sink, const NumberTables& tables) const {
    if (line != first_line && continues_facet(line, tables)) return;
    const char* end = parse_stl_statement(line, sink, tables);
    if (Sink::kReadsValues && continues_facet(after_line_end(end), tables)) {
      sink.note(Note::kNoStatement, end);
    }
  }
};

template <class AnyLine>
struct ParseSlices {
  using Total = Counts;
  static constexpr const char* kName = AnyLine::kName;
  AnyLine any_line;
  const char* text;
  size_t size;
  const NumberTables* tables;
  Destination to{};

  // Bit i is set if a line starts at byte i of the slice.
  MG_HD uint64_t line_starts(size_t begin) const {
    uint64_t feeds = 0;
    uint64_t returns = 0;
    for (size_t offset = 0; offset < kSliceBytes; offset += 8) {
      const uint64_t word = load_word(text + begin + offset);
      feeds |= bytes_equal_to(word, '\n') << offset;
      returns |= bytes_equal_to(word, '\r') << offset;
    }
    const char previous = begin == 0 ? '\n' : text[begin - 1];
    const uint64_t starts = (feeds << 1 | (previous == '\n' ? 1U : 0U)) |
                            ((returns << 1 | (previous == '\r' ? 1U : 0U)) & ~feeds);
    return size - begin < kSliceBytes ? starts & ((uint64_t{1} << (size - begin)) - 1) : starts;
  }

  template <class Sink>
  MG_HD void parse(size_t slice, Sink& sink) const {
    const size_t begin = slice * kSliceBytes;
    for (uint64_t starts = line_starts(begin); starts != 0; starts &= starts - 1) {
      any_line.parse(text + begin + trailing_zeros(starts), sink, *tables);
      ++sink.counts.lines;
    }
  }

  MG_HD void operator()(size_t slice, Counts& counts) const {
    CountingSink sink(counts);
    parse(slice, sink);
    counts = sink.counts;
  }

  MG_HD void emit(size_t slice, const Counts& before) const {
    WritingSink sink(before, to);
    parse(slice, sink);
  }
};

template <class Executor, class AnyLine, class OwnLayout>
std::optional<MeshOf<Executor>> read_slices(Executor& executor, const char* text, const AnyLine& any_line,
                                            const OwnLayout& layout, const Input& input,
                                            const ReadOptions& options) {
  const size_t size = input.source.size();
  const auto tables = executor.upload(std::span(&number_tables(), 1));
  ParseSlices<AnyLine> parse{any_line, text, size, tables.data()};
  const auto scan = executor.scan(divide_up(size, kSliceBytes), parse);
  const Counts& total = scan.total;
  if (total.positions == 0 ||
      greater(total.positions, greater(total.texcoords, total.normals)) > limits::kVertices ||
      total.triangles > limits::kTriangles) {
    return std::nullopt;
  }

  auto mesh = allocate_mesh(
      executor, {total.positions, total.triangles, total.faces, options.keep_attributes ? total.texcoords : 0,
                 options.keep_attributes ? total.normals : 0});
  auto records = executor.template allocate<NameRecord>(total.names);
  auto names = executor.template allocate<char>(total.name_bytes);
  auto is_odd = executor.template filled<uint32_t>(1, 0);
  parse.to = {total,
              mesh.positions.data(),
              mesh.texcoords.values.data(),
              mesh.normals.values.data(),
              mesh.triangles.data(),
              mesh.texcoords.indices.data(),
              mesh.normals.indices.data(),
              mesh.continues_face.data(),
              records.data(),
              names.data(),
              is_odd.data()};
  executor.emit(scan, parse);
  if (download_one(executor, is_odd.data()) != 0) return std::nullopt;

  const HostBuffer<char> host_names = executor.download(names.data(), names.size());
  const HostBuffer<NameRecord> host_records = executor.download(records.data(), records.size());
  if (!describe(layout, {total, host_records, {host_names.data(), host_names.size()}}, input, options,
                mesh.info)) {
    return std::nullopt;
  }
  return mesh;
}

// `text` holds the input's bytes and the padding. Gives nothing unless every line is plain; the host's
// readers handle rare forms, and find the words for faults.
template <class Executor>
std::optional<MeshOf<Executor>> read_slices(Executor& executor, const char* text, const Layout& layout,
                                            const Input& input, const ReadOptions& options) {
  if (const auto* records = std::get_if<RecordLayout>(&layout)) {
    const uint64_t faces_offset = find_faces(*records, input.source, options.chunk_bytes, executor.workers());
    return read_slices(executor, text,
                       RecordLine{*records, text + records->header_bytes, text + faces_offset}, *records,
                       input, options);
  }
  if (std::holds_alternative<FacetLayout>(layout)) {
    return read_slices(executor, text, FacetLine{text}, FacetLayout(), input, options);
  }
  return read_slices(executor, text, ObjLine(), ObjLayout(), input, options);
}

}  // namespace meshgauge::lines
