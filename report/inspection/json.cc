#include "report/inspection/inspection.h"
#include "report/inspection/link_findings.h"
#include "report/inspection/size.h"

namespace meshgauge {

Json findings_json(const std::vector<Finding>& findings) {
  return json_object([&](FieldSink& out) {
    out.list({"findings"}, findings, [&](const Finding& finding) {
      out.add({"code"}, finding.code);
      out.add({"harm"}, kHarmNames.at(static_cast<size_t>(finding.harm)));
      out.add({"count"}, finding.count);
      out.add({"at"}, finding.at);
      out.add({"message"}, finding.message);
      out.add({"effect"}, finding.effect);
      out.add({"command"}, finding.command());
      out.add({"show"}, finding.show);
    });
  })["findings"];
}

Json inspection_json(const Report& report, const IntendedUse& use) {
  Json record = report_json(report);
  if (report.error) return record;
  const ReportView mesh(report);
  const std::vector<Finding> findings = findings_of(mesh, use);
  const Json added = json_object([&](FieldSink& out) {
    out.add_words({"fit_for"}, purposes_served(mesh, use), kPurposeNames);
    out.group_or_null(use.bed.has_value(), {"bed"}, [&] {
      const BedFit fit = fit_on_bed(mesh);
      out.add({"size"}, *use.bed);
      out.add({"fits"}, fit != BedFit::kNot);
      out.add({"fits_as_it_stands"}, fit == BedFit::kAsItStands);
    });
    out.add({"for"}, name_of(use.purpose, kPurposeNames));
    out.add({"passed"}, only_if(use.is_stated(), is_fit(findings)));
  });
  record["findings"] = findings_json(findings);
  if (!report.links.empty()) record["links"] = links_json(mesh, use);
  record.update(added);
  return record;
}

}  // namespace meshgauge
