// What a Surface keeps, and its index.
#include "mesh/surface/surface.h"

#include "app/backends/tasks/compare.h"
#include "core/cpu/executor.h"
#include "tests/support/naive_distance.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

// How often the stars, the edges, the shells and a BVH were built while `work` ran.
std::array<int, 4> builds_during(const std::function<void()>& work) {
  const auto builds = [] {
    return std::array{shuffled_launches("link_corners"), shuffled_launches("regular_edges"),
                      shuffled_launches("components"), shuffled_launches("build_bvh")};
  };
  const std::array<int, 4> before = builds();
  work();
  std::array<int, 4> since = builds();
  std::ranges::transform(since, before, since.begin(), std::minus());
  return since;
}

TEST(Surface, OneReportBuildsOnlyWhatItNeedsAndThatOnce) {
  const std::string text = torus(20, 10).obj();
  const auto builds_for = [&](const Asked& asked) {
    return builds_during([&] { record_from(shuffled_backend(), text, asked); });
  };
  EXPECT_EQ(builds_for({{{}, true, PartKind::kComponent}}), (std::array{1, 1, 1, 0}));
  EXPECT_EQ(builds_for({{Sections::none().add("normals")}}), (std::array{1, 0, 0, 0}));
  EXPECT_EQ(builds_for({{Sections::none().add("quality")}}), (std::array{1, 1, 0, 0}));
  EXPECT_EQ(builds_for({{Sections::none().add("area").add("bounds")}}), (std::array{0, 0, 0, 0}));
}

TEST(Surface, OneThatIsReusedBuildsNothingTwiceAndAnswersAlike) {
  Random random(1);
  const std::string first = random_soup(random).obj();
  const std::string second = torus(12, 9).obj();
  const std::vector<double> distances = numbers_of(compare_on(*make_cpu_backend(1), first, second));
  for (const Needs needs : {needs::kReuse, Needs{0}}) {
    const std::array<int, 4> builds = builds_during([&] {
      Timeline timeline;
      const auto a = shuffled_backend().load(input_of(first), {}, needs, timeline);
      const auto b = shuffled_backend().load(input_of(second), {}, needs, timeline);
      for (int round = 0; round < 2; ++round) {
        a->measure({Sections::none().add("topology")}, timeline);
        EXPECT_EQ(report_json(a->measure({}, timeline)), cpu_record(first));
        EXPECT_EQ(numbers_of(compare_surfaces(*a, *b, {}, timeline)), distances);
      }
    });
    // Otherwise each of the eight reports has its own edges, and each of the four searches its own BVH.
    EXPECT_EQ(builds[1], needs == needs::kReuse ? 2 : 8);
    EXPECT_EQ(builds[3], needs == needs::kReuse ? 2 : 4);
    if (needs == needs::kReuse) {
      EXPECT_EQ(builds, (std::array{2, 2, 2, 2}));
    }
  }
}

TEST(Surface, AnswersRightAfterAnyAllocationHasFailed) {
  Random random(3);
  const std::string text = random_soup(random).obj();
  const Request request = everything().request;
  const Json expected = cpu_record(text, everything());
  int failures = 0;
  for (bool has_failed = true; has_failed;) {
    Timeline timeline;
    const auto surface = shuffled_backend().load(input_of(text), {}, needs::kReuse, timeline);
    fail_shuffled_allocation(failures);
    try {
      surface->measure(request, timeline);
      has_failed = false;
    } catch (const std::bad_alloc&) {
      ++failures;
    }
    fail_shuffled_allocation(-1);
    ASSERT_EQ(report_json(surface->measure(request, timeline)), expected) << failures;
  }
  EXPECT_GT(failures, 20);
}

TEST(Surface, IsComparedWithOneOnAnotherDevice) {
  const std::string first = torus(9, 7).obj();
  const std::string second = torus(12, 9).obj();
  Timeline timeline;
  const auto a = shuffled_backend().load(input_of(first), {}, needs::kReuse, timeline);
  const auto b = make_cpu_backend(1)->load(input_of(second), {}, needs::kReuse, timeline);
  EXPECT_EQ(numbers_of(compare_surfaces(*a, *b, {}, timeline)),
            numbers_of(compare_on(*make_cpu_backend(1), first, second)));
}

TEST(MeshBvh, FindsWhatTryingEveryTriangleFinds) {
  Random random(2);
  Workers workers(1);
  cpu::Executor executor(workers);
  const Vec3 map_origin{612345, 5234567, 310};
  for (const Soup& local : {torus(30, 20), tilted(cylinder(300, 0)), strip(1), random_soup(random)}) {
    const Soup soup = local.moved([&](Vec3 p) { return p + map_origin; });
    Surface<cpu::Executor> surface(executor, soup.view());
    const MeshBvh index = surface.mesh_bvh();
    size_t overlaps = 0;
    for (int round = 0; round < 60; ++round) {
      const Vec3 corner = soup.facet(below(random, soup.triangles.size())).a;
      const Vec3 point =
          corner + Vec3{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)};
      const NearestTriangle nearest = index.nearest_to(point);
      EXPECT_NEAR(nearest.distance, naive_distance(point, soup), 1e-8);
      EXPECT_NEAR(nearest.distance, naive_distance(point, soup.facet(nearest.triangle)), 1e-8);

      Box box;
      box.add(corner);
      box.add(point);
      std::vector<uint32_t> found;
      index.for_each_overlapping(box, [&](uint32_t triangle) {
        found.push_back(triangle);
        return true;
      });
      std::ranges::sort(found);
      std::vector<uint32_t> expected;
      for (uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
        const Box own = soup.facet(triangle).bounds();
        const auto meet = [&](int axis) {
          return std::max(own.min[axis], box.min[axis]) <= std::min(own.max[axis], box.max[axis]);
        };
        if (meet(0) && meet(1) && meet(2)) expected.push_back(triangle);
      }
      ASSERT_EQ(found, expected);
      overlaps += found.size();
    }
    EXPECT_GE(overlaps, 60);
  }
}

#ifdef MESHGAUGE_CHECKED
TEST(ViewsDeathTest, AreBoundsChecked) {
  const Soup soup = box({1, 1, 1});
  PackedView view = soup.view();
  --view.vertex_count;  // So that no sanitizer could see it.
  --view.triangle_count;
  EXPECT_DEATH(view.position(7), "vertex < vertex_count");
  EXPECT_DEATH(view.triangle(11), "index < triangle_count");
  EXPECT_DEATH(view.vertex_at(33), "triangle_count");
  EXPECT_DEATH(HostBuffer<int>(2)[2], "index < size_");
}
#endif

}  // namespace
}  // namespace meshgauge::testing
