// The plain lines of ASCII PLY and OFF, for the host and the device. Each function takes a line's start,
// tells a sink what it holds, and returns its line end.
#pragma once

#include "io/lines/fields.h"
#include "io/lines/layout.h"
#include "io/lines/sink.h"

namespace meshgauge::lines {

struct VertexValues {
  Vec3 position{};
  Vec3 normal{};
  Vec2 texcoord{};

  MG_HD void set(const VertexColumns& columns, uint32_t column, double value) {
    if (column == columns.x) position.x = value;
    if (column == columns.y) position.y = value;
    if (column == columns.z) position.z = value;
    if (column == columns.nx) normal.x = value;
    if (column == columns.ny) normal.y = value;
    if (column == columns.nz) normal.z = value;
    if (column == columns.u) texcoord.x = value;
    if (column == columns.v) texcoord.y = value;
  }
};

MG_HD bool holds_record(Fields& fields) { return fields.has_more() && *fields.position() != '#'; }

template <class Sink>
MG_HD const char* end_record(Fields& fields, Sink& sink) {
  if (!fields.is_plain() || fields.has_more()) sink.note(Note::kNoStatement, fields.position());
  fields.skip_to_line_end();
  return fields.position();
}

// For a line whose columns before `column` are already in `values`.
template <class Sink>
MG_HD const char* finish_vertex(const VertexColumns& columns, uint32_t column, VertexValues values,
                                Fields& fields, Sink& sink) {
  if constexpr (Sink::kReadsValues) {
    for (; column < columns.count && fields.is_plain(); ++column) {
      values.set(columns, column, fields.number());
    }
    fields.require(is_in_range(values.position));
  }
  sink.position(values.position, nullptr, nullptr);
  if (columns.nx != kNone) sink.normal(values.normal);
  if (columns.u != kNone) sink.texcoord(values.texcoord);
  return Sink::kReadsValues ? end_record(fields, sink) : nullptr;
}

template <class Sink>
MG_HD const char* parse_vertex(const RecordLayout& layout, const char* line, Sink& sink,
                               const NumberTables& tables) {
  Fields fields(line, tables);
  if (holds_record(fields)) return finish_vertex(layout.columns, 0, {}, fields, sink);
  fields.skip_to_line_end();
  return fields.position();
}

// Attributes belong to vertices, and so share their numbers.
template <class Sink>
MG_HD Corner corner_at(const VertexColumns& columns, uint32_t vertex, Sink& sink) {
  const auto index = static_cast<Index>(vertex + 1);
  return sink.resolve({index, columns.u != kNone ? index : kAbsent, columns.nx != kNone ? index : kAbsent},
                      nullptr);
}

template <class Sink>
MG_HD const char* parse_face(const RecordLayout& layout, const char* line, Sink& sink,
                             const NumberTables& tables) {
  Fields fields(line, tables);
  if (!holds_record(fields)) {
    fields.skip_to_line_end();
    return fields.position();
  }
  const auto skip_numbers = [&](uint32_t count) {
    for (; count > 0 && fields.is_plain(); --count) fields.number();
  };
  const auto next_corner = [&] { return corner_at(layout.columns, fields.whole_number(), sink); };
  skip_numbers(layout.numbers_before_corners);
  const uint32_t corners = fields.whole_number();
  fields.require(corners >= 3 && corners <= limits::kFaceCorners);
  const Corner first = next_corner();
  Corner last = next_corner();
  for (uint32_t corner = 2; corner < corners && fields.is_plain(); ++corner) {
    const Corner next = next_corner();
    sink.triangle(first, last, next, corner > 2);
    last = next;
  }
  if (layout.numbers_after_corners == RecordLayout::kAnyNumber) {
    fields.skip_to_line_end();
  } else {
    skip_numbers(layout.numbers_after_corners);
  }
  return end_record(fields, sink);
}

}  // namespace meshgauge::lines
