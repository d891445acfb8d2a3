#include "report/json.h"

#include <charconv>

#include "io/text.h"

namespace meshgauge {
namespace {

class TreeBuilder final : public FieldSink {
 public:
  Json take() { return std::move(values_.at(0).second); }

 private:
  void put(const Field& field, FieldShape /*shape*/, const FieldValue& value) override {
    values_.emplace_back(field.name, json_of(value));
  }

  bool open(const Field& field, FieldShape shape) override {
    put(field, shape, nullptr);
    first_members_.push_back(values_.size());
    return true;
  }

  // Only now is an object's size known. One that grew would copy its members, whose names are const.
  void close(FieldType type) override {
    const size_t first = first_members_.back();
    first_members_.pop_back();
    const auto members = std::span(values_).subspan(first);
    Json& group = values_[first - 1].second;
    if (type == FieldType::kObject) {
      group =
          Json::object_t(std::make_move_iterator(members.begin()), std::make_move_iterator(members.end()));
    } else {
      group = Json::array();
      for (auto& [name, value] : members) group.push_back(std::move(value));
    }
    values_.resize(first);
  }

  std::vector<std::pair<std::string, Json>> values_;  // Each open group, and then its members so far.
  std::vector<size_t> first_members_;
};

}  // namespace

Json json_of(const FieldValue& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return as_utf8(*text);
  return std::visit([](auto each) { return Json(each); }, value);
}

Json json_object(const std::function<void(FieldSink&)>& describe) {
  TreeBuilder builder;
  builder.group({}, [&] { describe(builder); });
  return builder.take();
}

Json report_json(const Report& report) {
  TreeBuilder builder;
  describe_record(report, builder);
  return builder.take();
}

double number_at(const Json& record, const std::string& pointer) {
  const Json::json_pointer where(pointer);
  return record.contains(where) && record[where].is_number() ? record[where].get<double>() : 0;
}

Json path_json(std::string_view path) {
  return json_object([&](FieldSink& out) { describe_path(path, out); });
}

std::string path_from_json(const Json& file) {
  if (!file.contains("path_hex")) return file.at("path").get<std::string>();
  const auto hex = file["path_hex"].get<std::string>();
  std::string path;
  for (size_t at = 0; at + 1 < hex.size(); at += 2) {
    uint8_t byte = 0;
    std::from_chars(&hex[at], &hex[at + 2], byte, 16);
    path += static_cast<char>(byte);
  }
  return path;
}

Json with_warnings(Json record, const std::vector<Warning>& warnings) {
  record.update(json_object([&](FieldSink& out) { describe_warnings(warnings, out); }));
  return record;
}

}  // namespace meshgauge
