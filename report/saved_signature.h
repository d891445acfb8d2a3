// The signature in a record that was read back.
#pragma once

#include "algorithms/measure/signature.h"
#include "report/json.h"

namespace meshgauge {

// Nothing if the record has none.
std::optional<Signature> signature_in(const Json& record);

// Whether two records of one file look as if the mesh had only been moved or turned in between. It proves
// nothing.
bool has_only_moved(const Json& before, const Json& after);

}  // namespace meshgauge
