#include "report/csv.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "io/text.h"
#include "report/values.h"

namespace meshgauge {
namespace {

// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
// The apostrophe is among them so that reading can simply drop one.
constexpr std::string_view kFormulaStarts = "=+-@\t\r\n '";

// Later fields go last, so that no column ever moves, and any earlier release's header is the start of
// today's.
int order_added_of(const ReportField* field) { return field->declared.order_added; }

// A quoted cell can hold a tab or a line end. Other control characters could act on whatever shows the file.
std::string without_controls(std::string_view text) {
  std::string safe;
  for (size_t end = 0; (end = text.find_first_of("\t\n")) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    safe += printable(text.substr(0, end)) + text[end];
  }
  return safe + printable(text);
}

std::vector<std::string> split_cells(std::string_view row) {
  std::vector<std::string> cells(1);
  bool in_quotes = false;
  for (size_t at = 0; at < row.size(); ++at) {
    if (row[at] == '"') {
      if (!in_quotes && at > 0 && row[at - 1] == '"') cells.back() += '"';
      in_quotes = !in_quotes;
    } else if (row[at] == ',' && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += row[at];
    }
  }
  return cells;
}

}  // namespace

std::string csv_text_cell(std::string text) {
  if (!text.empty() && kFormulaStarts.find(text[0]) != std::string_view::npos) text.insert(0, "'");
  // Spreadsheets in many locales split at semicolons.
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

ReportCsv::ReportCsv(const Request& request, bool timing) {
  for (const ReportField* field : report_fields()) {
    if (field->fits_a_cell() && field->is_shown_by(request) && (timing || field->section() != "run") &&
        field->name != "parts_by") {
      columns_.push_back(field);
    }
  }
  std::ranges::stable_sort(columns_, {}, order_added_of);
}

ReportCsv::ReportCsv(std::vector<const ReportField*> chosen)
    : columns_(std::move(chosen)), are_chosen_(true) {
  const ReportField* path = &field_named("file.path");
  if (std::ranges::count(columns_, path) == 0) columns_.insert(columns_.begin(), path);
}

bool ReportCsv::adopt_header(std::string_view line) {
  const std::vector<std::string> names = split_cells(line);
  const auto [name, left_out] = std::ranges::mismatch(names, columns_, {}, {}, &ReportField::name);
  // An earlier release lacked some fields, and some default sections. Any other section that is missing
  // altogether wasn't asked for.
  const auto came_later = [&, kept = std::span(columns_.begin(), left_out)](const ReportField* field) {
    const bool is_new_default = order_added_of(&field_named(std::string(field->section()))) > 0 &&
                                section_number(field->section()) && Sections().shows(field->section());
    return !are_chosen_ && order_added_of(field) > 0 &&
           (is_new_default || std::ranges::count(kept, field->section(), &ReportField::section) > 0);
  };
  if (name != names.end() || !std::all_of(left_out, columns_.end(), came_later)) return false;
  columns_.erase(left_out, columns_.end());
  return true;
}

std::string ReportCsv::header() const {
  std::string text;
  for (const ReportField* column : columns_) text += column->name + ',';
  text.back() = '\n';
  return text;
}

std::string ReportCsv::row(const Report& report, bool for_terminal) const {
  const FieldValues values(report);
  std::string text;
  for (const ReportField* column : columns_) {
    const Json& value = values[*column];
    if (column->name == "file.path_hex" && value.is_null()) {
      if (without_controls(report.file->path) != report.file->path) text += hex_of(report.file->path);
    } else if (value.is_string()) {
      const auto& own = value.get_ref<const std::string&>();
      text += csv_text_cell(for_terminal ? printable(own) : without_controls(own));
    } else if (column->name == "warnings") {
      text += fmt::format("{}", fmt::join(std::views::transform(report.warnings, &Warning::code), " "));
    } else if (!value.is_null()) {
      text += value.dump();
    }
    text += ',';
  }
  text.back() = '\n';
  return text;
}

std::optional<Json> ReportCsv::parse(std::string_view row) const {
  const std::vector<std::string> cells = split_cells(row);
  if (cells.size() != columns_.size()) return std::nullopt;
  Json record = Json::object();
  for (size_t index = 0; index < cells.size(); ++index) {
    const std::string& cell = cells[index];
    if (cell.empty()) continue;
    Json& value = record[columns_[index]->pointer];
    if (columns_[index]->shape.type == FieldType::kText || columns_[index]->has_members()) {
      value = cell.substr(cell.starts_with('\'') ? 1 : 0);
    } else {
      value = Json::parse(cell, nullptr, false);
    }
    if (value.is_discarded()) return std::nullopt;
  }
  return record;
}

}  // namespace meshgauge
