// OBJ text in chunks of whole statements.
#pragma once

#include "io/formats/obj/grammar.h"
#include "io/lines/chunks.h"

namespace meshgauge::obj {

// A line after a backslash may continue a statement. Only the parser can tell, so no chunk starts there.
inline bool ends_statement(std::string_view line) { return !line.ends_with('\\'); }

inline ChunkText read_chunk(const Source& source, size_t number, size_t chunk_bytes,
                            HostBuffer<char>& buffer) {
  return lines::read_chunk(source, number, chunk_bytes, ends_statement, buffer);
}

// Parses the statements that start in `text`, and returns where the next one starts. The sink also needs
// end_line().
template <class Sink>
const char* parse_chunk(std::string_view text, Sink& sink) {
  LineParser parser(sink, number_tables());
  const char* at = text.data();
  for (const char* end = at + text.size(); at < end; sink.end_line()) at = after_line_end(parser.parse(at));
  return at;
}

}  // namespace meshgauge::obj
