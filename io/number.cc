#include "io/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "io/text.h"

namespace meshgauge {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

constexpr NumberTables make_tables() {
  static_assert(fast_float::powers::smallest_power_of_five == NumberTables::kMinPower &&
                fast_float::powers::largest_power_of_five == NumberTables::kMaxPower);
  NumberTables tables{};
  double power = 1;
  for (size_t index = 0; index < std::size(tables.exact_tens); ++index, power *= 10) {
    tables.exact_tens[index] = power;
    if (index < std::size(tables.integer_tens)) tables.integer_tens[index] = static_cast<uint64_t>(power);
  }
  std::ranges::copy(fast_float::powers::power_of_five_128, tables.fives);
  return tables;
}

constexpr NumberTables kTables = make_tables();

// Microsoft's C library prints 1.#QNAN and 1.#INF, and rounds those to 1.#R and 1.#J.
bool is_microsoft_mark(const char* field, const char* hash) {
  return hash - field >= 2 && hash[-2] == '1' && (hash[-1] == '.' || hash[-1] == ',') &&
         std::string_view("IQSJR").find(hash[1]) != std::string_view::npos;
}

const char* end_of_field(const char* field) {
  const char* at = field;
  while (!is_space(*at) &&
         (at == field || (!is_padding(*at) && *at != '\\' && (*at != '#' || is_microsoft_mark(field, at))))) {
    ++at;
  }
  return at;
}

Spelling spelling_of(std::string_view digits) {
  const size_t comma = digits.find(',');
  if (comma == std::string_view::npos) return Spelling::kNumber;
  const std::string_view fraction = digits.substr(comma + 1);
  if (fraction.empty() || !is_digit(fraction[0])) return Spelling::kNotANumber;
  const bool grouped = comma >= 1 && comma <= 3 && digits[0] != '0' && fraction.size() == 3 &&
                       std::ranges::all_of(fraction, [](char c) { return is_digit(c); });
  return grouped ? Spelling::kGroupingComma : Spelling::kDecimalComma;
}

// `text` is in lower case and has no sign.
std::optional<double> magnitude_of(std::string text) {
  if (text.find('#') == 2) return text.find("#inf") == 2 || text.find("#j") == 2 ? kInfinity : kNan;
  if (text.starts_with("nan") || text == "qnan" || text == "snan") return kNan;
  if (text == "inf" || text == "infinity" || text == "∞") return kInfinity;
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.' && text[0] != ',')) return std::nullopt;
  double value = 0;
  if (text.starts_with("0x")) {
    const auto [end, status] =
        std::from_chars(&text[2], text.data() + text.size(), value, std::chars_format::hex);
    if (status != std::errc() || end != text.data() + text.size() || text[2] == '-') return std::nullopt;
    return value;
  }
  if (text.ends_with('f')) text.pop_back();
  std::ranges::replace(text, ',', '.');
  std::ranges::replace(text, 'd', 'e');
  // Out of range leaves 0 or infinity, which is the right value.
  const auto [end, status] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (status == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

const NumberTables& number_tables() { return kTables; }

SpelledNumber read_rare_number(const char* at) {
  const char* end = end_of_field(at);
  std::string text = lower_case({at, end});
  // Some locales write the typographic minus.
  constexpr std::string_view kMinus = "−";
  for (int sign = 0; sign < 2; ++sign) {
    if (const size_t found = text.find(kMinus); found != std::string::npos) {
      text.replace(found, kMinus.size(), "-");
    }
  }
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.erase(0, 1);
  const std::optional<double> magnitude = magnitude_of(text);
  if (!magnitude) return {end, kNan, Spelling::kNotANumber};
  const Spelling spelling = is_finite(*magnitude) ? spelling_of(text) : Spelling::kNumber;
  if (spelling == Spelling::kNotANumber) return {end, kNan, spelling};
  return {end, negative ? -*magnitude : *magnitude, spelling};
}

}  // namespace meshgauge
