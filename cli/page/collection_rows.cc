#include "cli/page/collection_rows.h"

#include <fmt/format.h>

#include "report/fields.h"
#include "report/inspection/use.h"
#include "report/rule.h"

namespace meshgauge::cli {
namespace {

// The common ones come first, so that most rows end early.
constexpr auto kFields = std::to_array<std::string_view>({"file.path",
                                                          "file.format",
                                                          "file.bytes",
                                                          "counts.triangles",
                                                          "bounds.size",
                                                          "area.total",
                                                          "volume.enclosed",
                                                          "topology.components",
                                                          "topology.boundary_edges",
                                                          "topology.nonmanifold_edges",
                                                          "quality.angle.min",
                                                          "fingerprint",
                                                          "file.unit",
                                                          "solid.volume",
                                                          "solid.doubt",
                                                          "solid.mass",
                                                          "intersections.crossing_pairs",
                                                          "thickness.p1",
                                                          "overhang.area",
                                                          "overhang.support_volume",
                                                          "hull.convexity",
                                                          "error.code",
                                                          "error.message",
                                                          "error.line",
                                                          "file.path_hex"});

struct Trouble {
  std::string_view label;
  std::string_view rule;  // That tells it. Without one, the code below does.
  bool needs_attention = true;
  bool is_marked = false;
};

// The gravest comes last.
constexpr auto kTroubles = std::to_array<Trouble>({
    {"warnings", "", false},
    {"flat triangles", "quality.degenerate_triangles>0", false},
    {"pinched vertices", "topology.nonmanifold_vertices>0", false},
    {"unfit"},  // For some use, and with none of those below.
    {"odd size or unit"},
    {"repeated triangles", "topology.duplicate_triangles>0", true, true},
    {"crosses itself", "intersections.crossing_pairs>0", true, true},
    {"non-manifold", "topology.nonmanifold_edges>0", true, true},
    {"thin walls", "thickness.thin_area>0"},
    {"misoriented", "topology.misoriented_edges>0", true, true},
    {"inside out"},
    {"open", "topology.boundary_edges>0", true, true},
    {"volume in doubt", "solid.doubt>0.05", true, true},
    {"no triangles", "counts.triangles==0"},
    {"failed"},
    {"unreadable"},
});

bool has_code(const Json& record, const char* list, std::string_view code) {
  return record.contains(list) && std::ranges::any_of(record[list], [&](const Json& entry) {
           return entry.value("code", "") == code;
         });
}

bool has(const Trouble& trouble, const std::optional<Rule>& rule, const Json& record) {
  if (trouble.label == "unreadable") return record.contains("error");
  if (trouble.label == "failed") return record.value("passed", Json()) == false && !record.contains("error");
  if (trouble.label == "unfit") {
    return record.value("passed", Json()).is_null() && record.contains("fit_for") &&
           record["fit_for"].size() < kPurposeNames.size();
  }
  if (trouble.label == "odd size or unit")
    return has_code(record, "findings", "unit") || has_code(record, "warnings", "unit_overridden");
  if (trouble.label == "warnings") return !record.value("warnings", Json()).empty();
  if (trouble.label == "inside out") {
    return number_at(record, "/solid/flaws/inside_out/count") > 0 ||
           field_named("volume.caveat").value_in(record) == "inside_out";
  }
  return rule && !rule->field().value_in(record).is_null() && rule->holds_in(record);
}

// One digit more than the page shows, to sort by.
Json shortened(const Json& value) {
  if (value.is_array() && value.size() == 3 && value[0].is_number())
    return {shortened(value[0]), shortened(value[1]), shortened(value[2])};
  if (value.is_structured()) return nullptr;
  return value.is_number_float()
             ? Json(std::strtod(fmt::format("{:.4g}", value.get<double>()).c_str(), nullptr))
             : value;
}

Json failure_of_pair(const Json& record) {
  const auto in_words = [](const std::string& message) -> Json {
    return {"distance", "<=", nullptr, nullptr, message};
  };
  if (!record.contains("hausdorff")) return in_words("it has no partner in the other folder");
  const std::string partner = record.at("b").at("path");
  const Json& limit = record.at("max_distance");
  if (limit.is_null() && record["hausdorff"].at("lower") == 0)
    return in_words("its triangles, or the ways those face, are not those of " + partner);
  return {"distance", "<=", limit.is_null() ? Json(0) : limit, record["hausdorff"].at("upper"),
          "it differs from " + partner};
}

// Each is a field, a comparison, the expected and the actual value, and a message.
Json failures_in(const Json& record) {
  Json failures = Json::array();
  for (const Json& each : record.value("failures", Json::array())) {
    failures.push_back({each.at("field"), each.value("comparison", "=="), each.at("expected"),
                        each.at("actual"), each.value("message", Json())});
  }
  if (record.contains("identical") && record.at("passed") == false)
    failures.push_back(failure_of_pair(record));
  if (record.contains("error") && record.contains("b")) {
    failures.push_back({"b", "==", nullptr, nullptr,
                        "that error is in its partner, " + record["b"].at("path").get<std::string>()});
  }
  for (const Json& finding :
       record.value("passed", Json()) == false ? record.value("findings", Json::array()) : Json::array()) {
    if (finding.at("harm") == "serious")
      failures.push_back({finding.at("code"), "==", nullptr, nullptr, finding.at("message")});
  }
  return failures;
}

}  // namespace

CollectionRow collection_row_of(const Json& record) {
  static const auto rules = [] {
    std::vector<std::optional<Rule>> parsed;
    parsed.reserve(kTroubles.size());
    for (const Trouble& each : kTroubles)
      parsed.push_back(each.rule.empty() ? std::nullopt : std::optional(Rule(std::string(each.rule))));
    return parsed;
  }();
  static const auto fields = [] {
    std::array<const ReportField*, kFields.size()> named{};
    std::ranges::transform(kFields, named.begin(), [](std::string_view name) { return &field_named(name); });
    return named;
  }();
  CollectionRow row;
  for (size_t bit = kTroubles.size(); bit-- > 0;) {
    if (kTroubles.at(bit).label == "unfit" && row.troubles != 0) continue;
    if (!has(kTroubles.at(bit), rules[bit], record)) continue;
    row.troubles |= 1U << bit;
    row.has_marks = row.has_marks || kTroubles.at(bit).is_marked;
  }
  const Json failures = failures_in(record);
  row.cells =
      Json::array({row.troubles, record.value("passed", Json()), failures.empty() ? Json() : failures});
  // Vertices that no triangle uses are no part of its size.
  const Json& size_of_surface = field_named("bounds.surface.size").value_in(record);
  for (const ReportField* field : fields) {
    row.cells.push_back(shortened(field->name == "bounds.size" && !size_of_surface.is_null()
                                      ? size_of_surface
                                      : field->value_in(record)));
  }
  while (row.cells.back().is_null()) row.cells.erase(row.cells.size() - 1);
  return row;
}

Json collection_layout() {
  Json layout{{"columns", {"troubles", "passed", "failures"}}};
  for (const std::string_view name : kFields) layout["columns"].push_back(name);
  for (const Trouble& each : kTroubles)
    layout["troubles"].push_back({{"label", each.label}, {"needsAttention", each.needs_attention}});
  return layout;
}

}  // namespace meshgauge::cli
