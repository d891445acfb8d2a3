#include "io/write/fields.h"

#include <algorithm>
#include <numeric>

#include "io/text.h"

namespace meshgauge {
namespace {

using Type = ReportField::Type;

Type type_named(std::string_view name) {
  if (name == "integer") return Type::kInteger;
  if (name == "number") return Type::kReal;
  if (name == "boolean") return Type::kFlag;
  return name == "string" ? Type::kText : Type::kGroup;
}

void collect(const Json& schema, const Json& node, const std::string& name, const Json::json_pointer& pointer,
             bool nullable, std::vector<ReportField>& fields) {
  if (node.contains("$ref")) {
    return collect(schema, schema.at(Json::json_pointer(node["$ref"].get<std::string>().substr(1))), name,
                   pointer, nullable, fields);
  }
  const Json& type = node.at("type");
  nullable = nullable || type.is_array();
  if (!name.empty()) {
    fields.push_back(
        {name, pointer, type_named((type.is_array() ? type[0] : type).get<std::string>()), nullable});
  }
  if (node.contains("properties")) {
    for (const auto& [key, child] : node["properties"].items()) {
      collect(schema, child, name.empty() ? key : std::string(name).append(".").append(key), pointer / key,
              nullable, fields);
    }
  }
  for (size_t index = 0; index < node.value("maxItems", size_t{0}); ++index) {
    collect(schema, node["items"], name + "[" + std::to_string(index) + "]", pointer / index, nullable,
            fields);
  }
}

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

bool ReportField::is_percentile() const {
  return name.size() > 4 && name.substr(name.size() - 4, 2) == ".p" && std::isdigit(name.back()) != 0;
}

bool is_within(std::string_view field, std::string_view other) {
  return field.starts_with(other) &&
         (field.size() == other.size() || field[other.size()] == '.' || field[other.size()] == '[');
}

const Json& ReportField::value_in(const Json& record) const {
  static const Json missing;
  return record.contains(pointer) ? record[pointer] : missing;
}

const std::vector<ReportField>& report_fields() {
  static const std::vector<ReportField> fields = [] {
    const Json schema = Json::parse(report_schema());
    std::vector<ReportField> all;
    collect(schema, schema, "", Json::json_pointer(), false, all);
    return all;
  }();
  return fields;
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known) {
  // People also leave out the part before the first dot.
  const std::string_view nearest = std::ranges::min(known, {}, [&](std::string_view each) {
    return std::min(edit_distance(name, each), 1 + edit_distance(name, each.substr(each.find('.') + 1)));
  });
  return "there is no " + std::string(kind) + " " + quote(name) + "; did you mean " + quote(nearest) + "?";
}

const ReportField& field_named(std::string_view name) {
  const std::vector<ReportField>& fields = report_fields();
  if (const auto found = std::ranges::find(fields, name, &ReportField::name); found != fields.end()) {
    return *found;
  }
  std::vector<std::string_view> known(fields.size());
  std::ranges::transform(fields, known.begin(), &ReportField::name);
  throw Error(ErrorCode::kUsage, unknown_name("field", name, known));
}

void check_field_name(std::string_view name) {
  const Json schema = Json::parse(report_schema());
  std::vector<ReportField> of_parts;
  collect(schema, schema["properties"]["parts"]["items"], "parts", Json::json_pointer(), false, of_parts);
  if (std::ranges::find(of_parts, name, &ReportField::name) == of_parts.end()) field_named(name);
}

bool* section_flag(Sections& sections, std::string_view name) {
  for (const auto& [known, flag] : {std::pair{"counts", &sections.counts},
                                    {"bounds", &sections.bounds},
                                    {"area", &sections.area},
                                    {"volume", &sections.volume},
                                    {"normals", &sections.normals},
                                    {"topology", &sections.topology},
                                    {"quality", &sections.quality},
                                    {"uv", &sections.uv},
                                    {"fingerprint", &sections.fingerprint}}) {
    if (name == known) return flag;
  }
  return nullptr;
}

}  // namespace meshgauge
