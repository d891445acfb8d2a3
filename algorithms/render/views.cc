#include "algorithms/render/views.h"

#include "algorithms/render/layout.h"

namespace meshgauge {

std::vector<PinholeCamera> cameras_around(Vec3 center, double radius, UpAxis up,
                                          const ViewsRequest& request) {
  // A Fibonacci lattice: each camera is lower than the one before, and the golden angle further round.
  constexpr double kCosine = -0.7373688780783197;
  constexpr double kSine = 0.6754902942615238;
  constexpr double kMargin = 1.02;
  const double focal = request.width / 2.0 / tan(request.fov_degrees / kDegreesPerRadian / 2);
  const double cotangent = 2 * focal / lesser(request.width, request.height);
  const double distance = kMargin * radius * sqrt(1 + cotangent * cotangent);
  const Axes front = front_view(up);
  std::vector<PinholeCamera> cameras;
  Vec3 heading{0, 0, 1};
  for (uint32_t number = 0; number < request.count; ++number) {
    const double height = 1 - (2.0 * number + 1) / request.count;
    const Vec3 toward = front.combined(heading * sqrt(1 - height * height) + Vec3{0, height, 0});
    const Vec3 right = normalized(cross(front.y, toward));
    cameras.push_back({{right, cross(toward, right), toward},
                       center + toward * distance,
                       {focal, focal},
                       {request.width / 2.0, request.height / 2.0}});
    heading =
        normalized({kCosine * heading.x + kSine * heading.z, 0, kCosine * heading.z - kSine * heading.x});
  }
  return cameras;
}

}  // namespace meshgauge
