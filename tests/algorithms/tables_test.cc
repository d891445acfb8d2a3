#include "tests/support/tables.h"

#include <fmt/format.h>

#include <fstream>
#include <numeric>

#include "tests/support/meshes.h"

namespace meshgauge::testing {
namespace {

using enum ArrayField;

Table table_of(const std::string& text, const TableRequest& request, const std::string& name = "mesh") {
  return {*make_cpu_backend(2), text, request, name};
}

size_t count_with(const Table& defects, uint32_t bit) {
  size_t count = 0;
  for (size_t row = 0; row < defects.rows(); ++row) {
    count += (static_cast<uint32_t>(defects.at(row)) & bit) != 0 ? 1 : 0;
  }
  return count;
}

double sum_of(const Table& table, size_t column) {
  double sum = 0;
  for (size_t row = 0; row < table.rows(); ++row) sum += table.at(row, column);
  return sum;
}

TEST(Tables, TheThreeWeightingsAtTheCornerOfABox) {
  // Each side meets corner 0 with two triangles, and corner 1 lies on one triangle of two of its sides.
  const std::string text = box({2, 3, 4}).obj();
  const auto normal = [&](NormalWeight weight, size_t vertex) {
    return table_of(text, {{kVertexNormal}, weight}).vector_at(vertex);
  };
  EXPECT_LT(length(normal(NormalWeight::kArea, 0) - normalized({-12, -8, -6})), 1e-15);
  EXPECT_LT(length(normal(NormalWeight::kAngle, 1) - normalized({1, -1, -1})), 1e-15);
  EXPECT_LT(length(normal(NormalWeight::kUniform, 1) - normalized({2, -1, -1})), 1e-15);
}

TEST(Tables, GaussBonnetWithAndWithoutABoundary) {
  const Soup needles{{{0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}, {0, 2, 3}}};
  for (const auto& [soup, euler] : {std::pair{box({2, 3, 4}), 2},
                                    {torus(30, 9), 0},
                                    {strip(50), 1},
                                    {moebius_strip(20), 0},
                                    {awkward_meshes(100)["hub"], 1},
                                    {needles, 1}}) {
    const Table table = table_of(soup.obj(), {{kVertexCurvature, kVertexArea}});
    EXPECT_NEAR(sum_of(table, 0), 2 * kPi * euler, 1e-11);
    EXPECT_NEAR(sum_of(table, 1), cpu_record(soup.obj())["area"]["total"], 1e-11);
  }
}

TEST(Tables, DefectsAndComponentsAreTheOnesThatTheReportCounts) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const std::string text = random_soup(random).obj();
    const Json report = cpu_record(text, in_detail());
    const Table triangles = table_of(text, {{kTriangleDefects, kTriangleComponent}});
    const Table vertices = table_of(text, {{kVertexDefects}});
    const Json counted = {{"normals",
                           {{"undefined_triangles", count_with(triangles, kUndefinedNormal)},
                            {"undefined_vertices", count_with(vertices, kUndefinedNormal)}}},
                          {"topology",
                           {{"collapsed_triangles", count_with(triangles, kCollapsedTriangle)},
                            {"duplicate_triangles", count_with(triangles, kDuplicate)},
                            {"duplicate_vertices", count_with(vertices, kDuplicate)},
                            {"nonmanifold_vertices", count_with(vertices, kNonmanifoldVertex)},
                            {"unreferenced_vertices", count_with(vertices, kUnreferencedVertex)}}}};
    ASSERT_TRUE(agrees(report, counted, 0));
    std::map<int, size_t> sizes;
    for (size_t row = 0; row < triangles.rows(); ++row) ++sizes[static_cast<int>(triangles.at(row, 1))];
    for (size_t part = 0; part < report["parts"].size(); ++part) {
      ASSERT_EQ(report["parts"][part]["triangles"], sizes[static_cast<int>(part)]);
    }
  }
}

TEST(Tables, EdgeDefectsMarkTheirTrianglesAndVertices) {
  for (const auto& [name, bit, triangles, vertices] : {std::tuple{"fin.obj", kOnNonmanifoldEdge, 3, 2},
                                                       {"fin.obj", kOnBoundaryEdge, 1, 3},
                                                       {"one-face-flipped.obj", kOnMisorientedEdge, 4, 3}}) {
    EXPECT_EQ(count_with(table_of(sample_files().at(name), {{kTriangleDefects}}), bit), triangles);
    EXPECT_EQ(count_with(table_of(sample_files().at(name), {{kVertexDefects}}), bit), vertices);
  }
}

// Triangles of areas 1 to 20, each cut into four equal cells. Every second one emits, some five times as
// much.
TEST(Samples, PassAChiSquaredTestForBothWeightings) {
  const std::string folder = ::testing::TempDir();
  std::ofstream(folder + "lights.mtl") << "newmtl m1\nKe 1 1 1\nnewmtl m3\nKe 5 5 5\n";
  std::string text = "mtllib lights.mtl\n";
  for (int index = 0; index < 20; ++index) {
    text += fmt::format("usemtl m{0}\nv 0 0 {1}\nv {2} 0 {1}\nv 0 2 {1}\nf -3 -2 -1\n", index % 4, index,
                        index + 1);
  }
  constexpr size_t kSamples = 1'100'000;
  for (const SampleWeight weight : {SampleWeight::kArea, SampleWeight::kEmission}) {
    std::vector<double> shares(20);
    for (int index = 0; index < 20; ++index) {
      shares[index] = (index + 1) * (weight == SampleWeight::kArea ? 1 : std::array{0, 1, 0, 5}[index % 4]);
    }
    const double total = std::reduce(shares.begin(), shares.end());
    const Table samples = Table::of_points(
        *make_cpu_backend(2), text, {.count = kSamples, .seed = 1, .weight = weight}, folder + "a.obj");
    const Table light_table =
        table_of(text, {.fields = {kTriangleProbability}, .sample_weight = weight}, folder + "a.obj");
    std::vector<double> counts(80);
    for (size_t row = 0; row < kSamples; ++row) {
      const auto triangle = static_cast<size_t>(samples.at(row, 6));
      const Vec2 place{samples.at(row, 0) / static_cast<double>(triangle + 1), samples.at(row, 1) / 2};
      ASSERT_TRUE(shares[triangle] > 0 && samples.at(row, 2) == triangle && place.x + place.y <= 1 + 1e-15 &&
                  samples.at(row, 5) == 1);
      ASSERT_NEAR(samples.at(row, 7) * static_cast<double>(triangle + 1), shares[triangle] / total, 1e-15);
      ++counts[4 * triangle + (place.x > 0.5 ? 1 : 0) + (place.y > 0.5 ? 2 : 0) +
               (place.x + place.y < 0.5 ? 3 : 0)];
    }
    double chi_squared = 0;
    double freedom = -1;
    for (size_t cell = 0; cell < counts.size(); ++cell) {
      EXPECT_NEAR(light_table.at(cell / 4), shares[cell / 4] / total, 1e-15);
      const double expected = kSamples * shares[cell / 4] / total / 4;
      if (expected == 0) continue;
      chi_squared += (counts[cell] - expected) * (counts[cell] - expected) / expected;
      ++freedom;
    }
    EXPECT_NEAR(chi_squared, freedom, 3.5 * sqrt(2 * freedom));
  }
}

TEST(Tables, TheBytesDoNotDependOnTheOrderOfItems) {
  Random random(2);
  for (const std::string& text : {random_soup(random).obj(), random_soup(random).stl(),
                                  awkward_meshes(3000)["book"].obj(), sample_files().at("uv-seams.obj")}) {
    for (const TableRequest& request : every_table()) {
      EXPECT_TRUE(Table(shuffled_backend(), text, request).has_bytes_of(table_of(text, request)));
    }
  }
  const std::string& open = sample_files().at("pinhole.obj");
  EXPECT_TRUE(Table(shuffled_backend(), open, wall_table()).has_bytes_of(table_of(open, wall_table())));
}

}  // namespace
}  // namespace meshgauge::testing
