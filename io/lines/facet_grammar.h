// The plain statements of ASCII STL, for the host and the device. A facet is one, of seven lines. For a sink,
// `solid` names an object and `endsolid` a group.
#pragma once

#include "io/lines/fields.h"
#include "io/lines/sink.h"

namespace meshgauge::lines {

// Whether the line is one of a facet's last six.
MG_HD bool continues_facet(const char* line, const NumberTables& tables) {
  Fields fields(line, tables);
  return fields.take("vertex") || fields.take("outer") || fields.take("endloop") || fields.take("endfacet");
}

template <class Sink>
MG_HD void parse_facet(Fields& fields, Sink& sink) {
  Vec3 normal{};
  Vec3 corners[3]{};
  if constexpr (Sink::kReadsValues) {
    fields.require(fields.take("normal"));
    normal = fields.vector();
    fields.next_line();
    fields.require(fields.take("outer") && fields.take("loop"));
    for (Vec3& corner : corners) {
      fields.next_line();
      fields.require(fields.take("vertex"));
      corner = fields.vector();
      fields.require(is_in_range(corner));
    }
    fields.next_line();
    fields.require(fields.take("endloop"));
    fields.next_line();
    fields.require(fields.take("endfacet") && !fields.has_more());
  }
  sink.normal(normal);
  for (const Vec3 corner : corners) sink.position(corner, nullptr, nullptr);
  sink.triangle(sink.resolve({-3, kAbsent, -1}, nullptr), sink.resolve({-2, kAbsent, -1}, nullptr),
                sink.resolve({-1, kAbsent, -1}, nullptr), false);
}

template <class Sink>
MG_HD void parse_name(NameKind kind, Fields& fields, Sink& sink) {
  fields.has_more();
  const char* begin = fields.position();
  fields.skip_to_line_end();
  const char* end = fields.position();
  while (end > begin && (is_blank(end[-1]) || is_padding(end[-1]))) --end;
  sink.name(kind, begin, end);
}

// Returns the statement's last line end, if the sink reads values.
template <class Sink>
MG_HD const char* parse_stl_statement(const char* line, Sink& sink, const NumberTables& tables) {
  Fields fields(line, tables);
  if (fields.take("facet")) {
    parse_facet(fields, sink);
  } else if (fields.take("solid")) {
    parse_name(NameKind::kObject, fields, sink);
  } else if (fields.take("endsolid")) {
    parse_name(NameKind::kGroup, fields, sink);
  } else {
    fields.require(!fields.has_more());
  }
  if (!fields.is_plain()) sink.note(Note::kNoStatement, line);
  if constexpr (Sink::kReadsValues) fields.skip_to_line_end();
  return fields.position();
}

}  // namespace meshgauge::lines
