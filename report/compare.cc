#include "report/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "report/noise.h"

namespace meshgauge {
namespace {

// Of any length, unlike a vector's coordinates.
bool is_list(const std::string& name) {
  static const auto lists = [] {
    std::set<std::string> names;
    for (const ReportField& each : all_fields()) {
      if (each.shape.type == FieldType::kList) names.insert(each.name);
    }
    return names;
  }();
  return lists.contains(name);
}

class Comparer {
 public:
  Comparer(const Json& expected, const Json& actual, const Tolerances& tolerances)
      : tolerances_(tolerances),
        noise_(actual),
        estimate_noise_(expected, actual),
        by_component_(actual.value("parts_by", "") == "component") {}

  // `general` is the field's name without the number of an item in a list, as options spell it.
  void compare(const std::string& field, const std::string& general, const Json& expected,
               const Json& actual) {
    if (std::ranges::any_of(tolerances_.ignored,
                            [&](const std::string& name) { return is_within(general, name); })) {
      return;
    }
    if (expected.is_object() && actual.is_object()) {
      for (const auto& [key, value] : expected.items()) {
        if (by_component_ && key == "name") continue;
        compare(fmt::format("{}.{}", field, key), fmt::format("{}.{}", general, key), value,
                actual.value(key, Json()));
      }
    } else if (expected.is_array() && actual.is_array() && field == "parts") {
      compare_parts(expected, actual);
    } else if (expected.is_array() && actual.is_array() && expected.size() == actual.size()) {
      for (size_t index = 0; index < expected.size(); ++index) {
        compare(fmt::format("{}[{}]", field, index),
                is_list(general) ? general : fmt::format("{}[{}]", general, index), expected[index],
                actual[index]);
      }
    } else {
      compare_values(field, general, expected, actual);
    }
  }

  Differences found;

 private:
  void compare_values(const std::string& field, const std::string& general, const Json& expected,
                      const Json& actual) {
    ++found.compared;
    // The report says which numbers are real: tools such as jq write 52.0 as 52.
    if (!actual.is_number_float() || !expected.is_number()) {
      if (expected != actual) found.list.push_back({field, expected, actual});
      return;
    }
    double relative = tolerances_.relative;
    size_t longest = 0;
    for (const auto& [name, own] : tolerances_.by_field) {
      if (!is_within(general, name) || name.size() < longest) continue;
      relative = own;
      longest = name.size();
    }
    const double allowed =
        tolerances_.absolute.value_or(noise_of(general)) + relative * fabs(expected.get<double>());
    if (fabs(actual.get<double>() - expected.get<double>()) > allowed) {
      found.list.push_back({field, expected, actual, allowed});
    }
  }

  double noise_of(const std::string& general) const {
    static const auto dimensions = [] {
      std::unordered_map<std::string, Dimension> by_name;
      for (const ReportField& each : all_fields()) {
        by_name[each.name] = each.declared.dimension.value_or(Dimension::kRatio);
      }
      return by_name;
    }();
    return noise_.of(dimensions.at(general)) + estimate_noise_.of(general);
  }

  // The order of parts follows the order of faces, so they are paired by name, and components by place.
  void compare_parts(const Json& expected, const Json& actual) {
    if (expected.size() != actual.size()) {
      return compare_values("parts.length", "parts", expected.size(), actual.size());
    }
    const auto key_of = [&](const Json& part) {
      return by_component_ ? part.value("bounds", Json()).dump() + part.value("triangles", Json()).dump()
                           : part.value("name", Json()).dump();
    };
    std::multimap<std::string, size_t> unpaired;
    for (size_t index = 0; index < actual.size(); ++index) unpaired.emplace(key_of(actual[index]), index);
    std::vector<std::optional<size_t>> partners(expected.size());
    for (size_t index = 0; index < expected.size(); ++index) {
      const std::string key = expected[index].is_object() ? key_of(as_reported(expected[index])) : "";
      if (const auto same = unpaired.lower_bound(key); same != unpaired.end() && same->first == key) {
        partners[index] = unpaired.extract(same).mapped();
      }
    }
    std::vector<size_t> rest;
    for (const auto& [key, index] : unpaired) rest.push_back(index);
    std::ranges::sort(rest);
    for (size_t index = 0, next = 0; index < expected.size(); ++index) {
      compare(fmt::format("parts[{}]", index), "parts", expected[index],
              actual[partners[index] ? *partners[index] : rest[next++]]);
    }
  }

  // With its bounds spelt as the report spells them.
  static Json as_reported(Json part) {
    const auto corner = [&](const char* name) {
      const std::string pointer = std::string("/bounds/") + name;
      const auto along = [&](const char* axis) {
        return without_negative_zero(number_at(part, pointer + axis));
      };
      return Json::array({along("/0"), along("/1"), along("/2")});
    };
    part["bounds"] = {{"min", corner("min")}, {"max", corner("max")}};
    return part;
  }

  const Tolerances& tolerances_;
  RoundingNoise noise_;
  EstimateNoise estimate_noise_;
  bool by_component_;
};

}  // namespace

bool is_compared(std::string_view section) {
  const ReportField* field = record_field().member(section);
  return field == nullptr || field->declared.is_compared;
}

Differences compare_reports(const Json& expected, const Json& actual, const Tolerances& tolerances) {
  Comparer comparer(expected, actual, tolerances);
  for (const auto& [section, value] : expected.items()) {
    if (is_compared(section)) comparer.compare(section, section, value, actual.value(section, Json()));
  }
  // The same coordinates in another unit are another size.
  const Json::json_pointer unit("/file/unit");
  if (comparer.found.compared > 0 && expected.contains(unit) && actual.contains(unit))
    comparer.compare("file.unit", "file.unit", expected[unit], actual[unit]);
  return std::move(comparer.found);
}

}  // namespace meshgauge
