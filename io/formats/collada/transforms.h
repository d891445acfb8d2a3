#pragma once

#include "core/geometry/transform.h"
#include "io/formats/collada/document.h"

namespace meshgauge::collada {

// Sixteen numbers, row by row.
Transform from_rows(const double* matrix, Line line);

// What the transform elements of a <node> come to.
Transform local_transform(const Document& document, const Element& node);

}  // namespace meshgauge::collada
