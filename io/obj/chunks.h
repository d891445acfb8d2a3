// Cuts OBJ text into chunks of whole statements, which threads can find and parse on their own.
#pragma once

#include <string_view>

#include "io/obj/grammar.h"
#include "io/source.h"

namespace meshgauge::obj {

struct ChunkText {
  std::string_view text;  // Padded.
  bool overlong = false;  // The line after `text` is over the limit.
};

// The statements that start in bytes [number * chunk_bytes, (number + 1) * chunk_bytes), held in `buffer`.
ChunkText read_chunk(const Source& source, size_t number, size_t chunk_bytes, HostBuffer<char>& buffer);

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
