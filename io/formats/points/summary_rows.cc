#include "io/formats/points/summary_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <unordered_map>
#include <utility>

#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::table {
namespace {

enum class Statistic : uint8_t { kSum, kAverage, kExtreme };

std::optional<Statistic> statistic_named(std::string_view word) {
  static const auto statistics = [] {
    std::unordered_map<std::string_view, Statistic> all;
    for (const char* each :
         {"total", "totals", "subtotal", "sum",    "summe",  "gesamt", "gesamtergebnis", "somme", "suma",
          "soma",  "somma",  "summa",    "totale", "totaal", "Итого",  "Итог",           "Сумма", "合計",
          "合计",  "总计",   "集計",     "합계",   "Σ"}) {
      all[each] = Statistic::kSum;
    }
    for (const char* each :
         {"average",   "avg",      "mean",       "median",     "std",          "stdev",   "stddev",
          "deviation", "variance", "count",      "mittelwert", "durchschnitt", "moyenne", "promedio",
          "media",     "média",    "gemiddelde", "Среднее",    "平均",         "平均值",  "평균"}) {
      all[each] = Statistic::kAverage;
    }
    for (const char* each : {"min", "max", "minimum", "maximum", "range"}) all[each] = Statistic::kExtreme;
    return all;
  }();
  const auto found = statistics.find(lower_case(word));
  return found == statistics.end() ? std::nullopt : std::optional(found->second);
}

bool is_qualifier(std::string_view word) {
  static constexpr auto kQualifiers =
      std::to_array<std::string_view>({"grand", "sub", "standard", "dev", "mm"});
  return word.size() > 1 && std::ranges::find(kQualifiers, lower_case(word)) != kQualifiers.end();
}

struct Label {
  std::string_view text;
  Statistic statistic;
  bool has_other_words;
  bool is_plain;  // No point would be called so. One may be called "Total station" or "min".
};

std::optional<Label> label_in(std::string_view cell) {
  const auto is_in_word = [](char each) { return is_letter(each) || (each & 0x80) != 0; };
  std::optional<Statistic> statistic;
  bool has_other_words = false;
  for (const char* at = cell.begin(); at != cell.end();) {
    const char* end = std::find_if_not(at, cell.end(), is_in_word);
    const std::string_view word(at, end);
    at = end == cell.end() ? end : end + 1;
    if (word.empty()) continue;
    const std::optional<Statistic> named = word.size() > 1 ? statistic_named(word) : std::nullopt;
    if (named) statistic = named;
    has_other_words = has_other_words || (!named && !is_qualifier(word));
  }
  if (!statistic) return std::nullopt;
  const bool is_plain =
      !has_other_words && statistic != Statistic::kExtreme && std::ranges::none_of(cell, is_digit);
  return Label{cell, *statistic, has_other_words, is_plain};
}

std::optional<Label> label_of(const Cells& cells, const Heading& heading) {
  for (size_t column = 0; column < cells.size(); ++column) {
    const std::string_view cell = cells[column];
    if (cell.empty() || is_digit(cell.front())) continue;
    if (std::ranges::find(heading.columns, column) != heading.columns.end()) continue;
    if (std::optional<Label> label = label_in(cell)) {
      // In a later column, "average" is as likely a grade.
      label->is_plain = label->is_plain && (column == 0 || label->statistic == Statistic::kSum);
      return label;
    }
  }
  return std::nullopt;
}

}  // namespace

bool SummaryRows::is_summary(const Cells& cells, uint64_t line) {
  if (cells.size() == 3) return false;
  const std::optional<Label> label = label_of(cells, heading_);
  const bool is_first_without_name = cells[0].empty() && std::exchange(all_have_names_, false);
  if (!label && !is_first_without_name) return false;
  const bool adds_up =
      points_ > 0 && (shows(cells, sum_) || shows(cells, sum_ * (1 / static_cast<double>(points_))));
  const bool has_gaps =
      std::ranges::any_of(heading_.columns, [&](size_t column) { return cells[column].empty(); });
  if (label && !label->has_other_words && (follows_summary_ || (label->is_plain && (adds_up || has_gaps)))) {
    follows_summary_ = true;
    return true;
  }
  const bool is_extreme = label && (shows(cells, least_) || shows(cells, greatest_));
  if ((label && label->is_plain) || (points_ > 1 && (adds_up || is_extreme))) {
    throw Error(
        ErrorCode::kSyntax,
        fmt::format("the row {} may sum up the others; remove it, or if it is a point, give it another name",
                    label ? quote(label->text) : "without a name"),
        line);
  }
  return false;
}

void SummaryRows::add_point(Vec3 point) {
  ++points_;
  sum_ = sum_ + point;
  least_ = {std::min(least_.x, point.x), std::min(least_.y, point.y), std::min(least_.z, point.z)};
  greatest_ = {std::max(greatest_.x, point.x), std::max(greatest_.y, point.y),
               std::max(greatest_.z, point.z)};
  follows_summary_ = false;
}

bool SummaryRows::shows(const Cells& cells, Vec3 expected) const {
  const auto agrees = [&](size_t axis, double value) {
    const std::string_view cell = cells[heading_.columns.at(axis)];
    const std::optional<double> shown = number_in(cell, heading_.separator);
    const size_t mark = cell.find_first_of(".,");
    const double last_digit =
        mark == std::string_view::npos ? 0 : std::pow(0.1, static_cast<double>(cell.size() - mark - 1));
    return shown && std::abs(*shown - value) <= last_digit + 1e-9 * std::abs(*shown);
  };
  return agrees(0, expected.x) && agrees(1, expected.y) && agrees(2, expected.z);
}

}  // namespace meshgauge::table
