#include "io/xml/number_list.h"

#include <emmintrin.h>

#include "io/faults.h"
#include "io/number.h"

namespace meshgauge::xml {
namespace {

constexpr size_t kBlockBytes = 64;

// A bit for each byte of a block for which is_space() holds.
uint64_t spaces_in(const char* block) {
  uint64_t spaces = 0;
  for (size_t first = 0; first < kBlockBytes; first += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + first));
    const __m128i controls = _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('\t' - 1)),
                                           _mm_cmplt_epi8(bytes, _mm_set1_epi8('\r' + 1)));
    const __m128i found = _mm_or_si128(controls, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(' ')));
    spaces |= uint64_t{static_cast<uint32_t>(_mm_movemask_epi8(found))} << first;
  }
  return spaces;
}

// Half of a mesh's numbers are indices of up to seven digits.
bool read_short_index(const char* at, double& value) {
  const uint64_t digits = load_word(at) ^ (kEachByte * '0');
  const uint64_t others = non_digits(digits);
  if (others == 0) return false;
  const int last_bit = trailing_zeros(others);
  if (!is_space(at[last_bit >> 3])) return false;
  value = value_of_digits((digits << (63 - last_bit)) << 8);
  return true;
}

}  // namespace

// The starts of a block's numbers are found first, so that the processor can read several at once.
HostBuffer<double> read_number_list(std::string_view text, Line line, Warnings& warnings) {
  HostBuffer<char> padded(text.size() + kTextPadding);
  std::fill(std::ranges::copy(text, padded.begin()).out, padded.end(), '\n');
  const char* begin = padded.data();
  const char* end = begin + text.size();
  const auto line_at = [&](const char* at) {
    return line ? Line(*line + std::count(begin, at, '\n')) : line;
  };
  const NumberTables& tables = number_tables();
  const auto number_at = [&](const char* at) {
    const SpelledNumber number = read_number(at, tables);
    if (number.spelling == Spelling::kNumber && is_space(*number.end)) [[likely]]
      return number.value;
    if (number.spelling == Spelling::kNotANumber || !is_space(*number.end))
      throw not_a_number({at, std::find_if(at, end, is_space)}, line_at(at));
    if (!warnings.repeat("decimal_comma")) warnings.add(decimal_comma_warning(line_at(at)));
    return number.value;
  };
  HostBuffer<double> numbers;
  uint64_t follows_space = 1;
  for (const char* block = begin; block < end; block += kBlockBytes) {
    const uint64_t spaces = spaces_in(block);
    uint64_t starts = ~spaces & (spaces << 1 | std::exchange(follows_space, spaces >> 63));
    const size_t had = numbers.size();
    numbers.resize(had + kBlockBytes / 2);
    double* next = numbers.data() + had;
    for (; starts != 0; starts &= starts - 1, ++next) {
      const char* at = block + trailing_zeros(starts);
      if (!read_short_index(at, *next)) *next = number_at(at);
    }
    numbers.resize(next - numbers.data());
  }
  return numbers;
}

}  // namespace meshgauge::xml
