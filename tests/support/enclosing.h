#pragma once

#include "app/backends/tasks/collision.h"
#include "tests/support/remeshing.h"

namespace meshgauge::testing {

inline void expect_same_collision_shapes(Backend& backend) {
  const auto numbers_on = [](Backend& own, const std::string& bytes) {
    Timeline timeline;

    const CollisionShapes shapes = own.load(input_of(bytes), {}, needs::kShape | needs::kReuse, timeline)
                                       ->run(CollisionTask{{.max_distance = 0.15, .max_parts = 4}}, timeline);
    std::vector<Vec3> numbers{{shapes.max_distance, 0, 0}};
    for (const ConvexHull& part : shapes.parts)
      numbers.insert(numbers.end(), part.points.begin(), part.points.end());
    return numbers;
  };
  for (const std::string& bytes :
       {torus(24, 12).obj(), sample_files().at("pinhole.obj"), sample_files().at("walls.obj")}) {
    const std::vector<Vec3> numbers = numbers_on(backend, bytes);
    EXPECT_GT(numbers.size(), 4);
    EXPECT_TRUE(numbers == numbers_on(*make_cpu_backend(2), bytes));
  }
}

}  // namespace meshgauge::testing
