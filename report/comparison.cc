#include "report/comparison.h"

#include <fmt/format.h>

#include "report/compare.h"
#include "report/unit_mismatch.h"

namespace meshgauge {
namespace {

void describe_input(const Report& report, FieldSink& out) {
  if (report.file) describe_path(report.file->path, out);
  if (!report.warnings.empty()) describe_warnings(report.warnings, out);
}

void describe_one_way(const Field& field, const OneWayDistance& way, bool was_measured, FieldSink& out) {
  out.group_or_null(was_measured, field, [&] {
    out.add({"lower"}, way.lower);
    out.add({"upper"}, way.upper);
    out.add({"at"}, way.at);
    out.add({"mean"}, way.mean);
    out.add({"rms"}, way.rms);
  });
}

void describe_distances(const Comparison& result, FieldSink& out) {
  const OneWayDistance& there = result.a_to_b;
  const OneWayDistance& back = result.b_to_a;
  out.add({"schema"}, kSchemaVersion);
  out.group({"a"}, [&] { describe_input(result.a, out); });
  out.group({"b"}, [&] {
    describe_input(result.b, out);
    if (result.b_scale != 1) out.add({"scale"}, result.b_scale);
    describe_turn(result.b_turn, out);
  });
  if (result.alignment) out.group({"alignment"}, [&] { describe_similarity(*result.alignment, out); });
  out.add({"identical"}, result.identical);
  out.add({"passed"}, result.passed());
  std::vector<std::string_view> kinds;
  kinds.reserve(result.differences.size());
  for (const DifferenceKind kind : result.differences)
    kinds.push_back(kDifferenceKindNames.at(static_cast<size_t>(kind)));
  out.add_words({"differences"}, kinds, kDifferenceKindNames);
  out.group({"hausdorff"}, [&] {
    out.add({"lower"}, result.lower());
    out.add({"upper"}, result.upper());
  });
  describe_one_way({"a_to_b"}, there, true, out);
  describe_one_way({"b_to_a"}, back, !result.is_one_way, out);
  out.add({"chamfer"}, only_if(there.mean && back.mean && !result.is_one_way,
                               there.mean.value_or(0) + back.mean.value_or(0)));
  out.add({"accuracy"}, result.accuracy);
  out.add({"max_distance"}, result.max_distance);
}

std::string hint_at_move(const Transform& move, bool scales) {
  return fmt::format("B is {}A, {}; --align {}{} allows for that", move.mirrors() ? "a mirror image of " : "",
                     scales ? "in another size" : "in another place or pose", scales ? "similar" : "rigid",
                     move.mirrors() ? " --mirror" : "");
}

}  // namespace

Json comparison_json(const Comparison& result, const Timeline* run) {
  Json record = json_object([&](FieldSink& out) { describe_distances(result, out); });
  const Json a = report_json(result.a);
  const Json b = report_json(result.b);
  // Turning a mesh changes the size of its box, which could pass for a slip of the unit.
  const bool has_only_moved = result.would_align && !result.would_scale;
  if (const std::optional<UnitMismatch> slip = has_only_moved ? std::nullopt : unit_mismatch(a, b)) {
    record["scaled_by"] = slip->factor;
    record["hint"] = "B is " + slip->text;
  } else if (result.would_align) {
    record["hint"] = hint_at_move(*result.would_align, result.would_scale);
  }
  Json& changes = record["changes"] = Json::array();
  for (const Difference& change : compare_reports(a, b, {}).list) {
    changes.push_back({{"field", change.field}, {"a", change.expected}, {"b", change.actual}});
  }
  record.update(json_object([&](FieldSink& out) {
    describe_warnings(result.warnings, out);
    if (run != nullptr) describe_run(*run, out);
  }));
  return record;
}

}  // namespace meshgauge
