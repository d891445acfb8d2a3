#include "report/verdicts.h"

#include <fmt/format.h>

#include "io/text.h"
#include "io/wording.h"
#include "report/csv.h"

namespace meshgauge {
namespace {

std::string path_of(const Json& verdict) { return printable(verdict["file"]["path"].get<std::string>()); }

std::string describe(const Json& failure) {
  if (failure.contains("message")) return printable(failure["message"].get<std::string>());
  const Json& expected = failure["expected"];
  const Json& actual = failure["actual"];
  const std::string comparison = failure.value("comparison", "==");
  std::string text = fmt::format("{}: expected {}{}, got {}", failure["field"].get<std::string>(),
                                 comparison == "==" ? "" : comparison + " ", expected.dump(), actual.dump());
  if (expected.is_number() && actual.is_number() && expected != actual) {
    const double gap = fabs(actual.get<double>() - expected.get<double>());
    const double allowed = failure.value("tolerance", 0.0);
    text += allowed > 0 ? fmt::format(" (off by {:.3g}, {:.3g} times the tolerance of {:.3g})", gap,
                                      gap / allowed, allowed)
                        : fmt::format(" (off by {:.3g})", gap);
  }
  return printable(text);
}

std::string failed_fields(const Json& verdict) {
  std::string fields;
  for (const Json& failure : verdict["failures"]) {
    fields += (fields.empty() ? "" : " ") + failure["field"].get<std::string>();
  }
  return fields;
}

}  // namespace

std::string describe_failures(const Json& verdict) {
  std::string text;
  for (const Json& failure : verdict["failures"]) {
    text += fmt::format("{}: {}\n", path_of(verdict), describe(failure));
  }
  if (verdict.contains("hint"))
    text += fmt::format("{}: {}\n", path_of(verdict), verdict["hint"].get<std::string>());
  return text;
}

std::string verdict_csv_row(const Json& verdict) {
  const Json error = verdict.value("error", Json::object());
  const Json line = error.value("line", Json());
  return fmt::format("{},{},{},{},{},{},{}\n", kSchemaVersion, csv_text_cell(path_of(verdict)),
                     verdict["passed"].dump(), csv_text_cell(failed_fields(verdict)), error.value("code", ""),
                     csv_text_cell(error.value("message", "")), line.is_null() ? "" : line.dump());
}

std::string verdict_table_row(const Json& verdict) {
  if (verdict.contains("error")) {
    return fmt::format("ERROR   {}  ({})\n", path_of(verdict), verdict["error"]["code"].get<std::string>());
  }
  if (verdict["passed"] == true) {
    return fmt::format("{}  {}\n", verdict.contains("updated") ? "update" : "ok    ", path_of(verdict));
  }
  const size_t count = verdict["failures"].size();
  return fmt::format("FAILED  {}  ({})\n", path_of(verdict),
                     count <= 3 ? failed_fields(verdict) : fmt::format("{} fields", count));
}

void JunitReport::add(const Json& verdict) {
  ++tests_;
  cases_ +=
      fmt::format(R"(    <testcase classname="meshgauge.check" name="{}">)", xml_text(path_of(verdict)));
  if (verdict.contains("error")) {
    ++errors_;
    const Json& error = verdict["error"];
    const std::string where = error["line"].is_null() ? "" : "line " + error["line"].dump() + ": ";
    const std::string message = xml_text(printable(where + error["message"].get<std::string>()));
    // Some CI systems show only the element's text.
    cases_ += fmt::format(R"(<error type="{0}" message="{1}">{2}: {1}</error>)",
                          xml_text(error["code"].get<std::string>()), message, xml_text(path_of(verdict)));
  } else if (verdict["passed"] != true) {
    ++failures_;
    cases_ += fmt::format(R"(<failure message="{}">{}</failure>)", xml_text(describe(verdict["failures"][0])),
                          xml_text(describe_failures(verdict)));
  }
  cases_ += "</testcase>\n";
}

std::string JunitReport::text() const {
  const std::string counts =
      fmt::format(R"(name="meshgauge" tests="{}" failures="{}" errors="{}")", tests_, failures_, errors_);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
      "</testsuite>\n</testsuites>\n",
      counts, cases_);
}

}  // namespace meshgauge
