#include "io/write/table.h"

#include <format>

#include "io/text.h"

namespace meshgauge {
namespace {

std::string shown(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_integer()) return with_thousands(value.get<uint64_t>());
  if (value.is_number()) return std::format("{:.5g}", value.get<double>());
  return value.is_string() ? value.get<std::string>().substr(0, 12) : "-";
}

}  // namespace

std::string with_thousands(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string bytes_text(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return std::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return std::format("{:.3g} TB", bytes);
}

ReportTable::ReportTable(Sections sections) {
  const auto add = [&](const char* title, const char* name, size_t width) {
    const ReportField& field = field_named(name);
    if (*section_flag(sections, field.section())) columns_.push_back({title, &field, width});
  };
  add("triangles", "counts.triangles", 11);
  add("diagonal", "bounds.diagonal", 10);
  add("area", "area.total", 10);
  add("volume", "volume.enclosed", 10);
  add("watertight", "topology.watertight", 10);
  add("manifold", "topology.manifold", 8);
  add("components", "topology.components", 10);
  add("min angle", "quality.angle.min", 10);
  // These have room only when other sections are left out.
  if (columns_.size() > 5) return;
  add("deviation", "normals.max_deviation", 10);
  add("uv area", "uv.area", 10);
  add("fingerprint", "fingerprint", 12);
}

std::string ReportTable::header() const {
  std::string text;
  for (const Column& column : columns_) text += std::format("{:>{}}  ", column.title, column.width);
  return text + "file\n";
}

std::string ReportTable::row(const Json& record) const {
  std::string text;
  for (const Column& column : columns_) {
    text += std::format("{:>{}}  ", shown(column.field->value_in(record)), column.width);
  }
  text += printable(record["file"]["path"].get<std::string>());
  if (record.contains("error")) {
    return text + "  (error: " + record["error"]["code"].get<std::string>() + ")\n";
  }
  for (const Json& warning : record["warnings"]) text += "  (" + warning["code"].get<std::string>() + ")";
  return text + '\n';
}

}  // namespace meshgauge
