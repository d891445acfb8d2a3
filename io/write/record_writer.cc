#include "io/write/record_writer.h"

// g++ takes fmt's plain pointer for a null one.
#pragma GCC diagnostic ignored "-Warray-bounds"
#include <fmt/compile.h>

namespace meshgauge {

template <class Number>
char* RecordWriter::spell(char* at, Number value) {
  return fmt::format_to(at, FMT_COMPILE("{}"), value);
}

template char* RecordWriter::spell(char*, double);
template char* RecordWriter::spell(char*, float);
template char* RecordWriter::spell(char*, int32_t);
template char* RecordWriter::spell(char*, uint32_t);

}  // namespace meshgauge
