#include "report/saved_signature.h"

namespace meshgauge {

std::optional<Signature> signature_in(const Json& record) {
  const auto saved = record.find("signature");
  if (saved == record.end() || saved->is_null()) return std::nullopt;
  const Signature signature{saved->at("shape"), saved->at("radius"),
                            vector_from(saved->at("centroid").get<std::array<double, 3>>().data())};
  const bool is_in_range = signature.radius > 0 && std::ranges::all_of(signature.shape, [](double value) {
                             return value >= 0 && value < 2;
                           });
  if (!is_in_range) throw Error(ErrorCode::kSyntax, "a record's signature is out of range");
  return signature;
}

bool has_only_moved(const Json& before, const Json& after) {
  const auto agree = [&](const std::string& pointer, double tolerance) {
    return fabs(number_at(before, pointer) - number_at(after, pointer)) <= tolerance;
  };
  const auto is_kept = [&](const std::string& pointer) {
    return number_at(before, pointer) > 0 && agree(pointer, 1e-5 * number_at(before, pointer));
  };
  const double rounding = 1e-4 * number_at(before, "/bounds/diagonal");
  bool is_in_place = true;
  for (const char* place : {"/bounds/min/", "/bounds/max/", "/area/centroid/"}) {
    for (const char* axis : {"0", "1", "2"})
      is_in_place = is_in_place && agree(std::string(place) + axis, rounding);
  }
  if (is_in_place || rounding == 0 || !is_kept("/area/total")) return false;
  if (!is_kept("/signature/radius")) {
    // Parts that have moved against each other keep these too, which only a signature can tell.
    return number_at(before, "/signature/radius") == 0 && number_at(before, "/topology/components") == 1 &&
           is_kept("/counts/triangles") && is_kept("/quality/edge_length/mean");
  }
  bool has_same_shape = true;
  for (size_t place = 0; place < Signature::kSize; ++place) {
    has_same_shape =
        has_same_shape && agree("/signature/shape/" + std::to_string(place), Signature::reach_for(0));
  }
  return has_same_shape;
}

}  // namespace meshgauge
