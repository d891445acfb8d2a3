#include "report/table.h"

#include <fmt/format.h>

#include "io/text.h"
#include "io/wording.h"
#include "report/values.h"

namespace meshgauge {
namespace {

std::string shown(const Json& value, const ReportField& field) {
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_unsigned()) return with_thousands(value.get<uint64_t>());
  if (value.is_number()) return fmt::format("{:.5g}", value.get<double>());
  if (!value.is_string() || value.get<std::string>().empty()) return "-";
  return printable(value.get<std::string>()).substr(0, field.name == "fingerprint" ? 12 : std::string::npos);
}

size_t width_of(const ReportField& field) {
  if (field.is_list_of_words()) return 28;
  size_t width = std::max<size_t>(field.name.size(), 12);
  for (const std::string_view choice : field.declared.choices) width = std::max(width, choice.size());
  return width;
}

}  // namespace

ReportTable::ReportTable(const Request& request) {
  const auto add = [&](const char* title, const char* name, size_t width) {
    const ReportField& field = field_named(name);
    if (request.sections.shows(field.section())) columns_.push_back({title, &field, width});
  };
  add("triangles", "counts.triangles", 11);
  add("diagonal", "bounds.diagonal", 10);
  add("area", "area.total", 10);
  add("volume", "volume.enclosed", 10);
  add("watertight", "topology.watertight", 10);
  add("manifold", "topology.manifold", 8);
  add("components", "topology.components", 10);
  add("min angle", "quality.angle.min", 10);
  add("pairs", "intersections.pairs", 9);
  add("solid", "solid.volume", 10);
  add("error", "solid.error", 10);
  if (request.shape.density || request.shape.mass) add("kg", "solid.mass", 10);
  add("hull", "hull.volume", 10);
  add("thinnest", "thickness.min", 10);
  add("overhang", "overhang.area", 10);
  // These have room only when other sections are left out.
  if (columns_.size() > 5) return;
  add("deviation", "normals.max_deviation", 10);
  add("uv area", "uv.area", 10);
  add("fingerprint", "fingerprint", 12);
}

ReportTable::ReportTable(std::span<const ReportField* const> chosen) {
  for (const ReportField* field : chosen) {
    const bool ends_each_row = field->name == "file.path" || field->name == "warnings";
    if (!ends_each_row) columns_.push_back({field->name, field, width_of(*field)});
  }
}

std::string ReportTable::header() const {
  std::string text;
  for (const Column& column : columns_) text += fmt::format("{:>{}}  ", column.title, column.width);
  return text + "file\n";
}

std::string ReportTable::row(const Report& report) const {
  const FieldValues values(report);
  std::string text;
  for (const Column& column : columns_) {
    text += fmt::format("{:>{}}  ", shown(values[*column.field], *column.field), column.width);
  }
  text += printable(report.file->path);
  if (report.error) text += fmt::format("  (error: {})", name_of(report.error->code()));
  for (const Warning& warning : report.warnings) text += fmt::format("  ({})", warning.code);
  return text + '\n';
}

}  // namespace meshgauge
