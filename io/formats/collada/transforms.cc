#include "io/formats/collada/transforms.h"

#include "io/scene/scene.h"

namespace meshgauge::collada {
namespace {

// The node stands at the eye, and looks down its -z.
Transform look_at(Vec3 eye, Vec3 interest, Vec3 up) {
  const Vec3 back = normalized(eye - interest);
  const Vec3 right = normalized(cross(up, back));
  return {right, cross(back, right), back, eye};
}

// As RenderMan defines it: points move along `shift`, by as much as turns `turned` through the angle.
Transform skew(double degrees, Vec3 turned, Vec3 shift) {
  shift = normalized(shift);
  const double along = dot(turned, shift);
  const Vec3 across = turned - shift * along;
  const double height = length(across);
  const double slope = std::tan(std::atan2(along, height) + degrees * (kPi / 180)) - along / height;
  const auto moved = [&](Vec3 v) { return v + shift * (slope * dot(v, across) / height); };
  return degrees == 0 ? Transform() : Transform{moved({1, 0, 0}), moved({0, 1, 0}), moved({0, 0, 1})};
}

Transform transform_of(const Document& document, const Element& step) {
  if (step.name == "matrix") return from_rows(document.numbers(step, 16).data(), step.line);
  if (step.name == "translate") return {.origin = vector_from(document.numbers(step, 3).data())};
  if (step.name == "scale") return scene::scaling(vector_from(document.numbers(step, 3).data()));
  if (step.name == "rotate") {
    const HostBuffer<double> numbers = document.numbers(step, 4);
    return scene::rotation_about(vector_from(numbers.data()), numbers[3]);
  }
  if (step.name == "lookat") {
    const HostBuffer<double> numbers = document.numbers(step, 9);
    return look_at(vector_from(numbers.data()), vector_from(&numbers[3]), vector_from(&numbers[6]));
  }
  if (step.name != "skew") return {};
  const HostBuffer<double> numbers = document.numbers(step, 7);
  return skew(numbers[0], vector_from(&numbers[1]), vector_from(&numbers[4]));
}

}  // namespace

Transform from_rows(const double* matrix, Line line) {
  constexpr double kRounding = 1e-4;
  if (!(manhattan_length(vector_from(matrix + 12)) + fabs(matrix[15] - 1) <= kRounding)) {
    throw Error(ErrorCode::kCorrupt,
                "the last row of a matrix is not 0 0 0 1; it may have been written column by column", line);
  }
  const auto column = [&](size_t number) {
    return Vec3{matrix[number], matrix[4 + number], matrix[8 + number]};
  };
  return {column(0), column(1), column(2), column(3)};
}

Transform local_transform(const Document& document, const Element& node) {
  Transform transform;
  for (const Element* step : node.children) transform = transform * transform_of(document, *step);
  return transform;
}

}  // namespace meshgauge::collada
