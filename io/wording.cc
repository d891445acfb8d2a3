#include "io/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "io/text.h"

namespace meshgauge {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t best =
          std::min({row[column] + 1, row[column - 1] + 1, diagonal + (letter == to[column - 1] ? 0 : 1)});
      diagonal = std::exchange(row[column], best);
    }
  }
  return row.back();
}

}  // namespace

std::string with_thousands(uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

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

std::string describe_error(std::string_view path, const Error& error) {
  const std::string line = error.line() ? fmt::format(":{}", *error.line()) : "";
  return fmt::format("{}{}: {}", printable(path), line, printable(error.what()));
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known) {
  // People also leave out the part before the first dot.
  const std::string_view nearest = std::ranges::min(known, {}, [&](std::string_view each) {
    return std::min(edit_distance(name, each), 1 + edit_distance(name, each.substr(each.find('.') + 1)));
  });
  return fmt::format("there is no {} {}; did you mean {}?", kind, quote(name), quote(nearest));
}

}  // namespace meshgauge
