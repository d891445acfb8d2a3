#include "report/schema.h"

#include "report/fields.h"

namespace meshgauge {
namespace {

const char* json_type_of(FieldType type) {
  static constexpr std::array kNames = {"integer", "integer", "number", "boolean",
                                        "string",  "object",  "array",  "array"};
  static_assert(kNames.size() == static_cast<size_t>(FieldType::kList) + 1);
  return kNames.at(static_cast<size_t>(type));
}

// What an earlier release wrote must stay valid, and lacks the fields that came later.
bool is_required(const ReportField& member, const ReportField& group) {
  const Presence presence = member.shape.presence;
  return (presence == Presence::kAlways || presence == Presence::kMayBeNull) &&
         member.declared.order_added == group.declared.order_added;
}

Json schema_of(const ReportField& field) {
  const Field& declared = field.declared;
  const auto [type, presence] = field.shape;
  const bool may_be_null = presence == Presence::kMayBeNull || presence == Presence::kWithPercentiles;
  Json schema;
  schema["type"] = may_be_null ? Json::array({json_type_of(type), "null"}) : Json(json_type_of(type));
  if (!declared.meaning.empty()) schema["description"] = declared.meaning;
  if (!declared.pattern.empty()) schema["pattern"] = declared.pattern;
  for (const std::string_view choice : declared.choices) schema["enum"].push_back(choice);
  if (!declared.choices.empty() && may_be_null) schema["enum"].push_back(nullptr);
  if (type == FieldType::kCount) schema["minimum"] = 0;
  if (type == FieldType::kTuple || type == FieldType::kList) schema["items"] = schema_of(*field.members[0]);
  if (type == FieldType::kTuple) schema["minItems"] = field.members.size();
  if (type == FieldType::kTuple) schema["maxItems"] = field.members.size();
  if (type != FieldType::kObject) return schema;
  schema["required"] = Json::array();
  for (const ReportField* member : field.members) {
    if (is_required(*member, field)) schema["required"].push_back(member->declared.name);
    schema["properties"][member->declared.name] = schema_of(*member);
  }
  return schema;
}

}  // namespace

std::string report_schema() {
  Json schema = Json::parse(R"({
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "meshgauge report",
    "description": "One mesh's report, or the error record of a file that could not be measured. Later releases may add fields.",
    "type": "object",
    "required": ["schema", "file"],
    "oneOf": [
      {"required": ["error"]},
      {"required": ["warnings"], "properties": {"file": {"required": ["format", "bytes", "welded"]}}}
    ]
  })");
  Json& members = schema["properties"] = schema_of(record_field())["properties"];
  members["schema"]["const"] = kSchemaVersion;
  members["run"]["properties"]["milliseconds"]["additionalProperties"]["type"] = "number";
  return json_text(schema, true);
}

}  // namespace meshgauge
