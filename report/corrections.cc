#include "report/corrections.h"

#include "core/geometry/inertia.h"
#include "report/fields.h"

namespace meshgauge {
namespace {

bool is_possible_inertia(const Json& tensor) {
  const auto at = [&](size_t row, size_t column) { return tensor.at(row).at(column).get<double>(); };
  try {
    const double sum = (at(0, 0) + at(1, 1) + at(2, 2)) / 2;
    return are_possible_moments({sum - at(0, 0), sum - at(1, 1), sum - at(2, 2)},
                                {-at(1, 2), -at(0, 2), -at(0, 1)}, 0);
  } catch (const Json::exception&) {
    return true;  // The comparison will say what is wrong with it.
  }
}

// Release 0.1.0, which had no caveat, gave a centroid and a tensor also where no solid could have them.
void withhold_impossible_inertia(Json& entry, const Json& report) {
  static const ReportField& enclosed_field = field_named("volume.enclosed");
  const Json& enclosed = enclosed_field.value_in(report);
  const bool is_withheld = enclosed.is_number() && enclosed > 0 && report["volume"]["inertia"].is_null();
  if (!is_withheld || !entry.value("volume", Json()).is_object()) return;
  Json& volume = entry["volume"];
  if (volume.contains("caveat") || (volume.contains("inertia") && is_possible_inertia(volume["inertia"]))) {
    return;
  }
  for (const char* name : {"centroid", "inertia"}) {
    if (volume.contains(name)) volume[name] = nullptr;
  }
}

}  // namespace

void correct_entry(Json& entry, const Json& report) { withhold_impossible_inertia(entry, report); }

}  // namespace meshgauge
