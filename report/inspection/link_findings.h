// What is wrong with the links of a robot. docs/robots.md has the same table.
#pragma once

#include "report/inspection/findings.h"
#include "report/json.h"

namespace meshgauge {

// Whether its stated inertial has any finding.
bool has_faulty_inertial(const LinkReport& link);

// One for each kind that any link has.
std::vector<Finding> findings_of_links(const ReportView& robot, const IntendedUse& use);

// Each link with its inertials and its own findings.
Json links_json(const ReportView& robot, const IntendedUse& use);

}  // namespace meshgauge
