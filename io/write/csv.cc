#include "io/write/csv.h"

#include "io/text.h"

namespace meshgauge {
namespace {

using Type = ReportField::Type;

// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
// The apostrophe is among them so that reading can simply drop one.
constexpr std::string_view kFormulaStarts = "=+-@\t\r\n '";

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

ReportCsv::ReportCsv(Request request, bool timing) {
  for (const ReportField& field : report_fields()) {
    const bool* wanted = section_flag(request.sections, field.section());
    if ((field.type == Type::kGroup && field.name != "warnings") || (wanted != nullptr && !*wanted) ||
        (field.is_percentile() && !request.percentiles) || (field.section() == "run" && !timing) ||
        field.name == "parts_by") {
      continue;
    }
    columns_.push_back(&field);
  }
}

std::string ReportCsv::header() const {
  std::string text;
  for (const ReportField* column : columns_) text += column->name + ',';
  text.back() = '\n';
  return text;
}

std::string ReportCsv::row(const Json& record, bool for_terminal) const {
  std::string text;
  for (const ReportField* column : columns_) {
    const Json& value = column->value_in(record);
    if (value.is_string()) {
      const auto& own = value.get_ref<const std::string&>();
      text += csv_text_cell(for_terminal ? printable(own) : own);
    } else if (value.is_array()) {
      for (const Json& warning : value) {
        text += warning["code"].get<std::string>() + (&warning == &value.back() ? "" : " ");
      }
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
    if (columns_[index]->type == Type::kText || columns_[index]->type == Type::kGroup) {
      value = cell.substr(cell.starts_with('\'') ? 1 : 0);
    } else {
      value = Json::parse(cell, nullptr, false);
    }
    if (value.is_discarded()) return std::nullopt;
  }
  return record;
}

}  // namespace meshgauge
