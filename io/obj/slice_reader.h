// Reads OBJ text that lies in an executor's memory: the GPU's reader. Each item takes the lines that start in
// its slice of the text. One pass counts them, and a second parses into place.
#pragma once

#include <optional>

#include "exec/atomics.h"
#include "exec/executor.h"
#include "io/obj/describe.h"
#include "io/read_options.h"

namespace meshgauge::obj {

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

struct ParseSlices {
  using Total = Counts;
  static constexpr const char* kName = "parse_obj";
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
    LineParser parser(sink, *tables);
    for (uint64_t starts = line_starts(begin); starts != 0; starts &= starts - 1) {
      parser.parse(text + begin + trailing_zeros(starts));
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

// `text` holds the input's bytes and the padding. Gives nothing unless every line is plain; the host's reader
// handles rare forms, and finds the words for faults.
template <class Executor>
std::optional<MeshOf<Executor>> read_slices(Executor& executor, const char* text, const Input& input,
                                            const ReadOptions& options) {
  const size_t size = input.source.size();
  const auto tables = executor.upload(std::span(&number_tables(), 1));
  ParseSlices parse{text, size, tables.data()};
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
              mesh.texcoords.data(),
              mesh.normals.data(),
              mesh.triangles.data(),
              mesh.triangle_texcoords.data(),
              mesh.triangle_normals.data(),
              mesh.continues_face.data(),
              records.data(),
              names.data(),
              is_odd.data()};
  executor.emit(scan, parse);
  if (download_one(executor, is_odd.data()) != 0) return std::nullopt;

  const HostBuffer<char> host_names = executor.download(names.data(), names.size());
  describe(total, executor.download(records.data(), records.size()), {host_names.data(), host_names.size()},
           input, options, mesh.info);
  return mesh;
}

}  // namespace meshgauge::obj
