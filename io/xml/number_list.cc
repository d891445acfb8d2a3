#include "io/xml/number_list.h"

#include "io/faults.h"
#include "io/number.h"

namespace meshgauge::xml {

HostBuffer<double> read_number_list(std::string_view text, Line line, Warnings& warnings) {
  HostBuffer<char> padded(text.size() + kTextPadding);
  std::fill(std::ranges::copy(text, padded.begin()).out, padded.end(), '\n');
  const char* begin = padded.data();
  const char* end = begin + text.size();
  const auto line_at = [&](const char* at) {
    return line ? Line(*line + std::count(begin, at, '\n')) : line;
  };
  const NumberTables& tables = number_tables();
  HostBuffer<double> numbers;
  for (const char* at = begin; (at = std::find_if_not(at, end, is_space)) < end;) {
    const SpelledNumber number = read_number(at, tables);
    if (number.spelling == Spelling::kNotANumber || !is_space(*number.end)) {
      throw not_a_number({at, std::find_if(at, end, is_space)}, line_at(at));
    }
    if (number.spelling != Spelling::kNumber && !warnings.repeat("decimal_comma")) {
      warnings.add(decimal_comma_warning(line_at(at)));
    }
    numbers.push_back(number.value);
    at = number.end;
  }
  return numbers;
}

}  // namespace meshgauge::xml
