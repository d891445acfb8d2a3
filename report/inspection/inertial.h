// A robot link's <inertial> element, in kg and metres, and in the mesh's own frame.
#pragma once

#include "report/inspection/report_view.h"

namespace meshgauge {

// The solid must have been weighed. These throw if it has no volume.
std::string urdf_inertial(const ReportView& mesh);
std::string urdf_inertial(const Inertial& inertial);
std::string mjcf_inertial(const ReportView& mesh);

// Says which file the next element is of.
std::string xml_comment(std::string_view path);

}  // namespace meshgauge
