#include <meshgauge/meshgauge.hpp>

#include <filesystem>
#include <thread>

#include "gpu/devices.h"
#include "gpu/executor.h"
#include "tests/support/meshes.h"
#include "tests/support/on_gpu.h"
#include "tests/support/solids.h"
#include "tests/support/tables.h"

namespace meshgauge::testing {
namespace {

// A soup in rows of `kWidth` numbers, of which three are used.
template <class Real, class Index, size_t kWidth>
struct Arrays {
  explicit Arrays(const Soup& soup) {
    for (const auto [x, y, z] : soup.positions) {
      positions.push_back({static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z)});
    }
    for (const auto [a, b, c] : soup.triangles) {
      triangles.push_back({static_cast<Index>(a), static_cast<Index>(b), static_cast<Index>(c)});
    }
  }

  MeshBuffers<Real, Index> view() const {
    return {{positions[0].data(), positions.size(), kWidth * sizeof(Real)},
            {triangles[0].data(), triangles.size(), kWidth * sizeof(Index)}};
  }

  std::vector<std::array<Real, kWidth>> positions;
  std::vector<std::array<Index, kWidth>> triangles;
};

// Each array function, and the report, against what the command line's code gives for the same mesh.
template <class Real, class Index, size_t kWidth>
void expect_same_as_the_file(const Soup& exact, gpu::Executor* gpu) {
  const Soup soup = exact.moved(
      [](Vec3 p) { return Vec3{floor(p.x * 4096), floor(p.y * 4096), floor(p.z * 4096)} / 4096; });
  const Arrays<Real, Index, kWidth> arrays(soup);
  MeshBuffers<Real, Index> mesh = arrays.view();
  std::vector<Real> host_out(kWidth * std::max(soup.positions.size(), soup.triangles.size()));
  gpu::DeviceBuffer<std::array<Real, kWidth>> positions;
  gpu::DeviceBuffer<std::array<Index, kWidth>> triangles;
  gpu::DeviceBuffer<Real> device_out;
  if (gpu != nullptr) {
    positions = gpu->upload(std::span(arrays.positions));
    triangles = gpu->upload(std::span(arrays.triangles));
    device_out = gpu->filled<Real>(host_out.size(), 0);
    mesh.positions.data = reinterpret_cast<Real*>(positions.data());
    mesh.triangles.data = reinterpret_cast<Index*>(triangles.data());
    mesh.place = Place::gpu(0, gpu->stream());
  }
  Real* out = gpu == nullptr ? host_out.data() : device_out.data();
  const auto expect_written = [&](const TableRequest& request, size_t row_width) {
    if (gpu != nullptr) std::ranges::copy(gpu->download(out, host_out.size()), host_out.begin());
    const Table table(*make_cpu_backend(1), soup.obj(), request);
    for (size_t row = 0; row < table.rows(); ++row) {
      for (size_t column = 0; column < request.columns().size(); ++column) {
        ASSERT_EQ(host_out[row * row_width + column], static_cast<Real>(table.at(row, column)));
      }
    }
  };
  mesh.triangle_areas({out, soup.triangles.size()});
  expect_written({{ArrayField::kTriangleArea}}, 1);
  mesh.triangle_normals({out, soup.triangles.size(), kWidth * sizeof(Real)});
  expect_written({{ArrayField::kTriangleNormal}}, kWidth);
  for (const meshgauge_weight weight : {MESHGAUGE_BY_AREA, MESHGAUGE_BY_ANGLE, MESHGAUGE_UNIFORMLY}) {
    mesh.vertex_normals({out, soup.positions.size(), kWidth * sizeof(Real)}, weight);
    expect_written({{ArrayField::kVertexNormal}, static_cast<NormalWeight>(weight)}, kWidth);
  }
  Options options;
  options.percentiles = 1;
  Json expected = cpu_record(soup.obj(), {{{}, true}});
  expected.erase("file");
  EXPECT_EQ(mesh.measure(options).json(), json_text(expected));
  EXPECT_EQ(mesh.copy_to_surface().measure(options).json(), json_text(expected));
  options.only = "intersections,solid";
  options.accuracy = "25%";
  const Result in_place = mesh.measure(options);
  EXPECT_EQ(in_place["solid.volume"], section_of(soup, "solid", {.solid = {.accuracy = 0.25}})["volume"]);
  EXPECT_EQ(in_place["intersections.pairs"], section_of(soup, "intersections")["pairs"]);
}

void expect_every_layout_to_work(gpu::Executor* gpu) {
  Random random(1);
  Soup soup = torus(60, 41);
  soup.append(random_soup(random));
  soup.append(awkward_meshes(100)["book"]);
  expect_same_as_the_file<float, uint32_t, 3>(soup, gpu);
  expect_same_as_the_file<float, int64_t, 4>(soup, gpu);
  expect_same_as_the_file<double, int32_t, 5>(soup, gpu);
  expect_same_as_the_file<double, uint64_t, 3>(soup, gpu);
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return std::string(failure.code()) + ": " + failure.what();
  }
  return "none";
}

TEST(Library, HostBuffersOfEveryLayout) { expect_every_layout_to_work(nullptr); }

using LibraryOnGpu = OnGpu;

TEST_F(LibraryOnGpu, DeviceBuffersOfEveryLayout) {
  const gpu::DeviceScope scope(0);
  Workers workers(1);
  gpu::Executor executor(workers, {});
  expect_every_layout_to_work(&executor);
  const Arrays<float, int32_t, 3> on_the_host(box({1, 1, 1}));
  auto mesh = on_the_host.view();
  mesh.place = Place::gpu(0);
  EXPECT_EQ(failure_of([&] { mesh.measure(); }), "usage: an array is not in the memory of GPU 0");
}

TEST(Library, BadBuffersAreRefused) {
  Arrays<float, int64_t, 3> arrays(box({1, 1, 1}));
  auto mesh = arrays.view();
  for (const int64_t index : {int64_t{8}, int64_t{-1}, int64_t{1} << 32}) {
    arrays.triangles[5][1] = index;
    EXPECT_EQ(failure_of([&] { mesh.measure(); }),
              "bad_index: triangle 5 has a vertex index that is out of range");
  }
  arrays.triangles[5][1] = 0;
  arrays.positions[7][2] = NAN;
  EXPECT_TRUE(failure_of([&] { mesh.measure(); }).starts_with("bad_number: vertex 7"));
  float area = 0;
  EXPECT_EQ(failure_of([&] { mesh.triangle_areas({&area, 1}); }), "usage: out must have 12 rows");
  mesh.positions.stride = 14;
  EXPECT_EQ(failure_of([&] { mesh.measure(); }), "usage: positions is not aligned for its type");
  EXPECT_NE(meshgauge_measure(nullptr, nullptr, nullptr), 0);
}

TEST(Library, EachOptionOfASectionAddsIt) {
  const Arrays<float, int32_t, 3> arrays(box({2, 3, 4}));
  Options options;
  options.density = 1000;
  EXPECT_TRUE(failure_of([&] { arrays.view().measure(options); }).starts_with("usage: --density needs"));
  options.unit = "cm";
  options.min_wall = 2.5;
  options.up = "-x";
  for (const Result& result :
       {arrays.view().measure(options), arrays.view().copy_to_surface().measure(options)}) {
    EXPECT_NEAR(result["solid.mass"], 0.024, 1e-15);
    EXPECT_NEAR(result["thickness.thin_area"], 24, 0.5);
    EXPECT_EQ(result["overhang.bed_area"], 12);
    EXPECT_TRUE(std::isnan(result["hull.volume"]));
  }
  options.mass = 1;
  EXPECT_EQ(failure_of([&] { arrays.view().measure(options); }),
            "usage: density and mass exclude each other");
}

TEST(Library, OnlyFilesAreConverted) {
  Options options;
  options.unit = "in";
  options.to = "mm";
  const char* path = "tests/cases/clean-box.obj";
  const double inches = measure_file(path)["bounds.diagonal"];
  EXPECT_NEAR(measure_file(path, options)["bounds.diagonal"], 25.4 * inches, 1e-12);
  EXPECT_NEAR(open_surface(path, options).measure()["bounds.diagonal"], 25.4 * inches, 1e-12);
  EXPECT_EQ(failure_of([&] { Arrays<float, int32_t, 3>(box({1, 1, 1})).view().measure(options); }),
            "usage: to and scale apply to files only");
}

TEST(Library, AFieldTakesTheAxisThatIsUp) {
  const Soup steps = joined({box({1, 1, 1}), shifted(box({1, 1, 1}), {3, 0, 0})});
  const SurfaceRef surface = Arrays<float, int32_t, 3>(steps).view().copy_to_surface();
  const auto flat_overhangs = [&](const char* up) {
    Options options;
    options.up = up;
    const Result angles = surface.field("triangle.overhang", options);
    return std::count(angles.values(), angles.values() + angles.rows(), 90.0);
  };
  EXPECT_EQ(flat_overhangs("z"), 0);
  EXPECT_EQ(flat_overhangs("x"), 2);
}

TEST(Library, FilesWithOptionsAndErrors) {
  Options options;
  options.only = "topology";
  options.weld = 1;
  const Result result = measure_file("tests/cases/touching-boxes.obj", options);
  EXPECT_EQ(result["topology.components"], 1);
  EXPECT_TRUE(std::isnan(result["area.total"]) && std::isnan(result["no such field"]));
  try {
    measure_file("tests/cases/short-vertex.obj");
    FAIL() << "it was measured";
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.line(), 6);
  }
}

void expect_surfaces_to_answer_as_the_commands_do(const char* device) {
  const char* path = "tests/data/scene.glb";
  const std::string& bytes = sample_files().at("scene.glb");
  Options options;
  options.device = device;
  const SurfaceRef surface = open_surface(path, options);
  options.only = "area";
  options.with_sections = "quality,uv";
  options.by = "material";
  for (const Options& asked : {options, Options(), options}) {
    EXPECT_STREQ(surface.measure(asked).json(), measure_file(path, asked).json());
  }
  EXPECT_FALSE(std::isnan(surface.measure(options)["quality.angle.min"]));
  const auto expect_rows = [&](const Result& result, const Table& table) {
    ASSERT_EQ(result.rows(), table.rows());
    ASSERT_EQ(result.columns(), table.columns());
    for (size_t at = 0; at < result.rows() * result.columns(); ++at) {
      ASSERT_EQ(result.values()[at], table.at(at / result.columns(), at % result.columns()));
    }
  };
  const auto cpu = make_cpu_backend(1);
  const auto expect_table = [&](const Result& result, const TableRequest& request) {
    expect_rows(result, {*cpu, bytes, request});
  };
  expect_table(surface.field("vertex.normal"), {{ArrayField::kVertexNormal}});
  expect_table(surface.field("triangle.defects"), {{ArrayField::kTriangleDefects}});
  expect_table(surface.field("vertex.normal", "angle"), {{ArrayField::kVertexNormal}, NormalWeight::kAngle});
  expect_rows(surface.sample(100, 7), Table::of_points(*cpu, bytes, {.count = 100, .seed = 7}));
  expect_rows(surface.sample(9, 0, "emission"),
              Table::of_points(*cpu, bytes, {.count = 9, .weight = SampleWeight::kEmission}));

  const SurfaceRef other = open_surface("tests/cases/clean-box.obj", options);
  const Comparison expected = compare_on(*make_cpu_backend(1), bytes, sample_files().at("clean-box.obj"));
  for (int round = 0; round < 2; ++round) EXPECT_EQ(surface.diff(other)["hausdorff.upper"], expected.upper());
  DiffOptions loosely;
  loosely.max_distance = "1000%";
  EXPECT_EQ(surface.diff(other)["passed"], 0);
  EXPECT_EQ(surface.diff(other, loosely)["passed"], 0) << "one of the scene's boxes is inside out";
  loosely.ignore = "orientation,uvs,normals,materials,names";
  EXPECT_EQ(surface.diff(other, loosely)["passed"], 1);
  EXPECT_EQ(surface.diff(surface)["identical"], 1);
}

TEST(Library, SurfacesAnswerAsTheCommandsDo) { expect_surfaces_to_answer_as_the_commands_do("cpu"); }

TEST_F(LibraryOnGpu, SurfacesAnswerAsTheCommandsDo) {
  expect_surfaces_to_answer_as_the_commands_do("gpu");
  Options on_gpu;
  on_gpu.device = "gpu";
  const char* path = "tests/cases/clean-box.obj";
  const SurfaceRef here = open_surface("tests/data/scene.glb");
  EXPECT_STREQ(open_surface(path, on_gpu).diff(here).json(), open_surface(path).diff(here).json());
  EXPECT_STREQ(here.diff(open_surface(path, on_gpu)).json(), here.diff(open_surface(path)).json());
}

TEST(Library, ASurfaceOutlivesItsArraysAndItsFailures) {
  const SurfaceRef surface = Arrays<float, int32_t, 4>(box({2, 3, 4})).view().copy_to_surface();
  EXPECT_EQ(failure_of([&] { surface.field("vertex.normals"); }),
            "usage: there is no field 'vertex.normals'; did you mean 'vertex.normal'?");
  EXPECT_TRUE(
      failure_of([&] { open_surface("tests/cases/points-only.obj").sample(1); }).starts_with("empty"));
  EXPECT_TRUE(failure_of([&] { surface.sample(UINT64_MAX); }).starts_with("out_of_memory"));
  EXPECT_EQ(surface.measure()["volume.enclosed"], 24);
  meshgauge_surface* missing = surface.get();
  EXPECT_NE(meshgauge_surface_open("missing.obj", nullptr, &missing, nullptr), 0);
  EXPECT_EQ(missing, nullptr);
  EXPECT_NE(meshgauge_surface_measure(nullptr, nullptr, nullptr), 0);
}

TEST(Library, AnIdleSurfaceHoldsNoThreads) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  const Arrays<double, uint32_t, 3> arrays(torus(300, 200));
  auto mesh = arrays.view();
  mesh.place = Place::host(4);
  const auto before = threads();
  std::vector<SurfaceRef> surfaces;
  while (surfaces.size() < 8) surfaces.emplace_back(mesh.copy_to_surface()).measure();
  EXPECT_LE(threads(), before + 3);  // The last ones to be joined may still be listed.
}

TEST(Library, OptionsOfTheFirstReleaseEndBeforeLaterFields) {
  Options options;
  options.struct_size = offsetof(meshgauge_options, with_sections);
  options.with_sections = "whatever lies behind the struct";
  EXPECT_EQ(measure_file("tests/cases/clean-box.obj", options)["area.total"], 52);
}

TEST(Library, ManyThreadsCallItAtOnce) {
  const Arrays<double, uint32_t, 3> arrays(torus(150, 100));
  const std::string expected = arrays.view().measure().json();
  const SurfaceRef surface = arrays.view().copy_to_surface();
  std::vector<std::jthread> threads(6);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 3; ++round) {
        EXPECT_EQ(arrays.view().measure().json(), expected);
        EXPECT_EQ(surface.measure().json(), expected);
        EXPECT_EQ(measure_file("tests/data/scene.glb")["counts.triangles"], 48);
        EXPECT_NE(failure_of([] { measure_file("missing.obj"); }), "none");
      }
    });
  }
}

}  // namespace
}  // namespace meshgauge::testing
