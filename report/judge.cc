#include "report/judge.h"

#include "report/corrections.h"
#include "report/inspection/findings.h"
#include "report/saved_signature.h"
#include "report/unit_mismatch.h"
#include "report/verdicts.h"

namespace meshgauge {
namespace {

Json failure(const std::string& field, const Json& expected, const Json& actual) {
  return {{"field", field}, {"expected", expected}, {"actual", actual}};
}

// The baseline and the meshes don't match up. Scripts go by the code.
Json mismatch(const std::string& field, const char* code, const char* message) {
  Json entry = failure(field, nullptr, nullptr);
  entry["code"] = code;
  entry["message"] = message;
  return Json::array({entry});
}

Json failure_of(const Finding& finding, const Json& record) {
  Json entry = finding.rule.empty() ? failure(std::string(finding.code), nullptr, nullptr)
                                    : Rule(std::string(finding.rule)).failure_in(record);
  entry["code"] = finding.code;
  entry["message"] = finding.message;
  return entry;
}

Json verdict_of(const std::string& path, const Json& failures, bool was_updated) {
  Json verdict = {{"schema", kSchemaVersion},
                  {"file", path_json(path)},
                  {"passed", failures.empty()},
                  {"failures", failures}};
  if (was_updated) verdict["updated"] = true;
  return verdict;
}

// Members for the verdict, if one change would explain the differences from the baseline.
Json hint_at_cause(const Json& expected, const Json& record) {
  if (has_only_moved(expected, record)) {
    return {
        {"hint",
         "it seems only to have been moved, turned or mirrored; 'diff --align rigid' with the old file can "
         "prove that"}};
  }
  const std::optional<UnitMismatch> slip = unit_mismatch(expected, record);
  return slip ? Json{{"scaled_by", slip->factor}, {"hint", "it is " + slip->text}} : Json::object();
}

}  // namespace

Judge::Judge(Criteria criteria, const Request& asked, bool excludes_the_rest)
    : criteria_(std::move(criteria)), asked_(asked.sections), request_(asked) {
  for (const SectionType& type : section_types()) {
    if (!asked_.shows(type.name) && (excludes_the_rest || !type.is_optional)) {
      criteria_.tolerances.ignored.emplace_back(type.name);
    }
  }
  if (!criteria_.updates_baseline) request_.sections = Sections::none();
  if (criteria_.baseline != nullptr) {
    criteria_.baseline->request_fields(request_);
    request_.sections.add("bounds").add("area");  // The default tolerance scales with these.
  }
  for (const Rule& rule : criteria_.expectations) rule.field().add_to(request_);
  if (criteria_.use.is_stated()) criteria_.use.add_to(request_);
}

Json Judge::baseline_failures(const std::string& path, const Json& record) const {
  std::optional<Json> expected = criteria_.baseline->find(path);
  if (!expected) {
    return mismatch("baseline", "no_entry", "the baseline has no entry for this path; --update adds one");
  }
  if (expected->contains("error")) return Json::array({failure("error", (*expected)["error"], nullptr)});
  correct_entry(*expected, record);
  const Differences differences = compare_reports(*expected, record, criteria_.tolerances);
  if (differences.compared == 0) {
    return mismatch("baseline", "nothing_compared", "its entry and the options leave no field to compare");
  }
  Json failures = Json::array();
  for (const Difference& difference : differences.list) {
    failures.push_back(failure(difference.field, difference.expected, difference.actual));
    if (difference.allowed) failures.back()["tolerance"] = *difference.allowed;
  }
  return failures;
}

// Without what was measured only for rules and tolerances.
std::string Judge::entry_text(const std::string& path, Json record) const {
  const Json old = criteria_.baseline->find(path).value_or(Json());
  for (const SectionType& type : section_types()) {
    if (!asked_.shows(type.name) && !old.contains(type.name)) record.erase(type.name);
  }
  return criteria_.baseline->entry_text(path, std::move(record));
}

Judgement Judge::judge(const Report& report) const {
  const std::string& path = report.file->path;
  const Json record = report_json(report);
  if (report.error) {
    Json verdict = verdict_of(path, Json::array(), false);
    verdict["passed"] = false;
    verdict["error"] = record["error"];
    return {verdict};
  }
  Judgement result;
  Json failures = criteria_.baseline == nullptr ? Json::array() : baseline_failures(path, record);
  if (criteria_.updates_baseline && !failures.empty()) {
    result.new_entry = entry_text(path, record);
    failures.clear();
  }
  const Json hint = failures.empty()
                        ? Json::object()
                        : hint_at_cause(criteria_.baseline->find(path).value_or(Json::object()), record);
  for (const Rule& rule : criteria_.expectations) {
    if (!rule.holds_in(record)) failures.push_back(rule.failure_in(record));
  }
  if (criteria_.use.is_stated()) {
    for (const Finding& finding : findings_of(ReportView(report), criteria_.use)) {
      if (finding.harm == Harm::kSerious) failures.push_back(failure_of(finding, record));
    }
  }
  result.verdict = verdict_of(path, failures, result.new_entry.has_value());
  result.verdict.update(hint);
  if (!report.warnings.empty()) result.verdict["warnings"] = record["warnings"];
  if (report.run) result.verdict["run"] = record["run"];
  return result;
}

Judgement Judge::judge_gone(const std::string& path) const {
  if (criteria_.updates_baseline) return {verdict_of(path, Json::array(), true), ""};
  const Json failures =
      mismatch("file", "missing_mesh", "the baseline names it, but it is gone; --update drops its entry");
  return {verdict_of(path, failures, false)};
}

}  // namespace meshgauge
