#include "cli/check/compare.h"

#include <algorithm>
#include <format>
#include <map>

namespace meshgauge::cli {
namespace {

double number_at(const Json& report, const char* pointer) {
  const Json::json_pointer where(pointer);
  return report.contains(where) && report[where].is_number() ? report[where].get<double>() : 0;
}

// What rounding can do to a value near zero. It goes by the value's dimension and the size of the mesh.
class Noise {
 public:
  explicit Noise(const Json& report)
      : length_(number_at(report, "/bounds/diagonal")),
        surface_length_(number_at(report, "/bounds/surface/diagonal")),
        area_(number_at(report, "/area/total")),
        inertia_(number_at(report, "/volume/inertia/0/0") + number_at(report, "/volume/inertia/1/1") +
                 number_at(report, "/volume/inertia/2/2")) {}

  double of(std::string_view field) const { return 1e-12 * scale_of(field); }

 private:
  double scale_of(std::string_view field) const {
    const auto has = [&](std::string_view word) { return field.find(word) != std::string_view::npos; };
    if (has("surface") || has("parts.bounds") || has("centroid") || has("edge_length")) {
      return surface_length_;
    }
    if (has("bounds")) return length_;
    if (has("inertia")) return inertia_;
    // A stray vertex can make the diagonal huge, so it counts for little here.
    if (has("volume")) return area_ * (sqrt(area_) + 1e-3 * length_);
    if (has("angle") || has("deviation")) return 180;
    if (has("density") || has("power") || has("emission")) return 0;
    return has("area") && !has("uv") ? area_ : 1;
  }

  double length_;
  double surface_length_;
  double area_;
  double inertia_;
};

class Comparer {
 public:
  Comparer(const Json& actual, const Tolerances& tolerances)
      : tolerances_(tolerances), noise_(actual), by_component_(actual.value("parts_by", "") == "component") {}

  // `general` is the field's name without the number of a part, as options spell it.
  void compare(const std::string& field, const std::string& general, const Json& expected,
               const Json& actual) {
    if (std::ranges::any_of(tolerances_.ignored,
                            [&](const std::string& name) { return is_within(general, name); })) {
      return;
    }
    if (expected.is_object() && actual.is_object()) {
      for (const auto& [key, value] : expected.items()) {
        if (by_component_ && key == "name") continue;
        compare(std::format("{}.{}", field, key), std::format("{}.{}", general, key), value,
                actual.value(key, Json()));
      }
    } else if (expected.is_array() && actual.is_array() && field == "parts") {
      compare_parts(expected, actual);
    } else if (expected.is_array() && actual.is_array() && expected.size() == actual.size()) {
      for (size_t index = 0; index < expected.size(); ++index) {
        compare(std::format("{}[{}]", field, index), std::format("{}[{}]", general, index), expected[index],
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
        tolerances_.absolute.value_or(noise_.of(general)) + relative * fabs(expected.get<double>());
    if (fabs(actual.get<double>() - expected.get<double>()) > allowed) {
      found.list.push_back({field, expected, actual, allowed});
    }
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
      compare(std::format("parts[{}]", index), "parts", expected[index],
              actual[partners[index] ? *partners[index] : rest[next++]]);
    }
  }

  // With its bounds spelt as the report spells them.
  static Json as_reported(Json part) {
    const auto corner = [&](const char* name) {
      const std::string pointer = std::string("/bounds/") + name;
      return vector_json({number_at(part, (pointer + "/0").c_str()),
                          number_at(part, (pointer + "/1").c_str()),
                          number_at(part, (pointer + "/2").c_str())});
    };
    part["bounds"] = {{"min", corner("min")}, {"max", corner("max")}};
    return part;
  }

  const Tolerances& tolerances_;
  Noise noise_;
  bool by_component_;
};

}  // namespace

bool is_compared(std::string_view section) {
  return section != "schema" && section != "file" && section != "warnings" && section != "run" &&
         section != "fingerprint";
}

Differences compare_reports(const Json& expected, const Json& actual, const Tolerances& tolerances) {
  Comparer comparer(actual, tolerances);
  for (const auto& [section, value] : expected.items()) {
    if (is_compared(section)) comparer.compare(section, section, value, actual.value(section, Json()));
  }
  return std::move(comparer.found);
}

}  // namespace meshgauge::cli
