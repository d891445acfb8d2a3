// Reads the plainest v, vt, vn and f lines with AVX2, all the numbers of a line at once. Each function here
// returns where it ended, or null to leave the whole line to the grammar, which alone defines what OBJ is.
#include "io/formats/obj/plain_lines.h"

#include "io/formats/obj/chunks.h"
#include "io/lines/wide_numbers.h"

namespace meshgauge::obj {
namespace {

// A triangle or a quad with positions alone.
MG_AVX2_INLINE const char* read_bare_face(const Runs& runs, Collector& collector) {
  const auto [a, b, c, d] = runs.values;
  if (*runs.ends[1] != ' ' || a == 0 || b == 0 || c == 0) return nullptr;
  const char* next = next_line(runs.ends[2]);
  const bool is_quad = next == nullptr;
  if (is_quad && *runs.ends[2] == ' ' && d != 0) next = next_line(runs.ends[3]);
  if (next == nullptr) return nullptr;
  collector.plain_triangle(a, b, c, false);
  if (is_quad) collector.plain_triangle(a, c, d, true);
  return next;
}

// 1/2, 1//3 or 1/2/3.
MG_AVX2_INLINE const char* read_full_corner(const Runs& runs, Collector& collector, Corner& corner) {
  const bool has_normal = *runs.ends[1] == '/';
  const bool has_texcoord = !has_normal || runs.ends[1] != runs.ends[0] + 1;
  const Indices indices{runs.values[0], has_texcoord ? runs.values[1] : kAbsent,
                        has_normal ? runs.values[2] : kAbsent};
  const char* end = has_normal ? runs.ends[2] : runs.ends[1];
  if (*runs.ends[0] != '/' || !is_space(*end) || indices.position == 0 || indices.texcoord == 0 ||
      indices.normal == 0) {
    return nullptr;
  }
  corner = collector.resolve(indices, end);
  return end;
}

MG_AVX2_INLINE const char* read_face(const char* at, Collector& collector) {
  const Runs first(at);
  if (*first.ends[0] == ' ') return read_bare_face(first, collector);
  Corner corners[4];
#pragma GCC unroll 4
  for (size_t count = 1; count <= 4; ++count, ++at) {
    at = read_full_corner(count == 1 ? first : Runs(at), collector, corners[count - 1]);
    if (at == nullptr) return nullptr;
    if (const char* next = count < 3 ? nullptr : next_line(at)) {
      collector.triangle(corners[0], corners[1], corners[2], false);
      if (count == 4) collector.triangle(corners[0], corners[2], corners[3], true);
      return next;
    }
    if (*at != ' ') return nullptr;
  }
  return nullptr;
}

MG_AVX2_INLINE const char* read_position(const char* at, Collector& collector) {
  Vec3 position;
  at = read_decimals<3>(at[0] == ' ' ? at + 1 : at, position);
  if (at == nullptr) return nullptr;
  const char* next = next_line(at);
  if (Vec3 colour; next == nullptr && *at == ' ') {
    at = read_decimals<3>(at + 1, colour);
    if (at != nullptr) next = next_line(at);
  }
  if (next != nullptr) collector.position(position, at, at);
  return next;
}

MG_AVX2_INLINE const char* read_attribute(const char* line, Collector& collector) {
  Vec3 values;
  const char* end = line[1] == 't' ? read_decimals<2>(line + 3, values) : nullptr;
  const char* next = end == nullptr ? nullptr : next_line(end);
  if (next == nullptr) end = read_decimals<3>(line + 3, values);
  if (next == nullptr && end != nullptr) next = next_line(end);
  if (next == nullptr) return nullptr;
  if (line[1] == 't') {
    collector.texcoord({values.x, values.y});
  } else {
    collector.normal(values);
  }
  return next;
}

// Returns the first line that isn't plain, or where the text ends.
MG_AVX2 const char* read_plain_lines(const char* line, const char* end, Collector& collector) {
  while (line < end) {
    const char* next = nullptr;
    if (line[0] == 'f' && line[1] == ' ') {
      next = read_face(line + 2, collector);
    } else if (line[0] == 'v' && line[1] == ' ') {
      next = read_position(line + 2, collector);
    } else if (line[0] == 'v' && (line[1] == 't' || line[1] == 'n') && line[2] == ' ') {
      next = read_attribute(line, collector);
    }
    if (next == nullptr) break;
    collector.end_line();
    line = next;
  }
  return line;
}

}  // namespace

void collect_chunk(std::string_view text, Collector& collector, Instructions instructions) {
  parse_with_short_cut(
      text, instructions,
      [&](const char* at, const char* end) { return read_plain_lines(at, end, collector); },
      [&](std::string_view lines) { return parse_chunk(lines, collector); });
}

}  // namespace meshgauge::obj
