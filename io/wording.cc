#include "io/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "io/text.h"

namespace meshgauge {
namespace {

// Swapping two neighbours counts as one edit.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector rows(from.size() + 1, std::vector<size_t>(to.size() + 1));
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t row = 1; row <= from.size(); ++row) {
    rows[row][0] = row;
    for (size_t column = 1; column <= to.size(); ++column) {
      const size_t replacing = rows[row - 1][column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1);
      size_t& best = rows[row][column];
      best = std::min({rows[row - 1][column] + 1, rows[row][column - 1] + 1, replacing});
      if (row > 1 && column > 1 && from[row - 1] == to[column - 2] && from[row - 2] == to[column - 1]) {
        best = std::min(best, rows[row - 2][column - 2] + 1);
      }
    }
  }
  return rows.back().back();
}

}  // namespace

std::string with_thousands(uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string rounded_text(double value) {
  std::string text = fmt::format("{:.4g}", value + 0.0);  // Adding zero drops the sign of -0.
  double rounded = 0;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  if (std::abs(rounded) < 1e4 || !(std::abs(rounded) < 1e12)) return text;
  return (rounded < 0 ? "-" : "") + with_thousands(static_cast<uint64_t>(std::abs(rounded)));
}

std::string bytes_text(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.3g} TB", bytes);
}

std::string duration_text(double seconds) {
  const auto whole = static_cast<uint64_t>(seconds);
  if (whole < 60) return fmt::format("{:.1f} s", seconds);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string shell_word(std::string_view path) {
  std::string word = fmt::format("{}{}", path.starts_with('-') && path != "-" ? "./" : "", path);
  const auto is_plain = [](char letter) {
    return (letter >= '+' && letter <= ':') || letter == '_' ||
           ((letter | 32) >= 'a' && (letter | 32) <= 'z');
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  // Only $'...' can spell a control character without holding it.
  const bool has_escapes = printable(word) != word;
  std::string quoted = has_escapes ? "$'" : "'";
  for (const char letter : word) {
    if (has_escapes && !is_plain(letter)) {
      quoted += fmt::format("\\x{:02x}", static_cast<uint8_t>(letter));
    } else {
      quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
  }
  return quoted + '\'';
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at, 3) == "\xEF\xBF\xBE" || text.substr(at, 3) == "\xEF\xBF\xBF") {
      escaped += "\xEF\xBF\xBD";
      at += 2;
    } else if (const size_t mark = std::string_view("<>&\"").find(text[at]); mark != std::string_view::npos) {
      escaped += std::array{"&lt;", "&gt;", "&amp;", "&quot;"}.at(mark);  // lib3mf knows no numbered ones.
    } else {
      escaped += text[at];
    }
  }
  return escaped;
}

std::string describe_error(std::string_view path, const Error& error) {
  const std::string line = error.line() ? fmt::format(":{}", *error.line()) : "";
  return fmt::format("{}{}: {}", printable(path), line, printable(error.what()));
}

std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> known) {
  constexpr size_t kLongestName = 64;
  const std::string typed = lower_case(name.substr(0, kLongestName));
  const size_t letters = typed.size() - std::min(typed.find_first_not_of('-'), typed.size());
  const auto slips = [&](std::string_view each) {
    if (letters >= 3 && each.starts_with(typed)) return size_t{each == typed ? 0U : 1U};
    // People also leave out the part before the first dot.
    return std::min(edit_distance(typed, each), 1 + edit_distance(typed, each.substr(each.find('.') + 1)));
  };
  const std::string_view nearest = std::ranges::min(known, {}, slips);
  return slips(nearest) <= (letters + 1) / 3 ? std::optional(nearest) : std::nullopt;
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known) {
  const std::optional<std::string_view> nearest = nearest_name(name, known);
  return fmt::format("there is no {} {}{}", kind, quote(name),
                     nearest ? fmt::format("; did you mean {}?", quote(*nearest)) : "");
}

}  // namespace meshgauge
