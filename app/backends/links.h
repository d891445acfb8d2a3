// Measures a robot link by link.
#pragma once

#include "app/backends/backend.h"
#include "io/formats/urdf/shapes.h"

namespace meshgauge {

// For each link, what the robot's text says of it.
std::vector<LinkReport> stated_links(const urdf::Robot& robot);

// Triangulated, and in the link's frame.
HostMesh triangles_of_link(urdf::Shapes& shapes, const urdf::Link& link, urdf::GeometryKind kind);

// Fills in `computed`, `volume` and `doubt`. Without a density, it keeps the stated mass.
void weigh_link(SurfaceHandle& surface, const ShapeOptions& options, LinkReport& link);

// Empty unless the input is a URDF.
std::vector<LinkReport> measure_links(Backend& backend, const Input& input, const LoadOptions& options,
                                      const Request& request);

}  // namespace meshgauge
