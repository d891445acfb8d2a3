// Shapes whose answers follow from formulas, and changes that must leave answers alone.
#include "algorithms/measure/measure.h"
#include "core/cpu/executor.h"
#include "core/geometry/transform.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

TEST(Formulas, Box) {
  const Json expected = Json::parse(R"({
    "bounds": {"size": [2, 3, 4], "sphere": {"center": [1, 1.5, 2], "radius": 2.692582403567252}},
    "area": {"total": 52, "min": 3, "max": 6, "centroid": [1.0, 1.5, 2.0]},
    "volume": {"signed": 24.0, "enclosed": 24.0, "centroid": [1.0, 1.5, 2.0], "inertia": [[50.0, 0.0, 0.0], [0.0, 40.0, 0.0], [0.0, 0.0, 26.0]]},
    "normals": {"mean": [0, 0, 0], "stored": null},
    "topology": {"edges": 18, "euler": 2, "genus": 0, "watertight": true},
    "quality": {"dihedral_angle": {"min": 0, "max": 90, "mean": 60}, "angle": {"max": 90}}, "uv": null})");
  EXPECT_TRUE(agrees(cpu_record(box({2, 3, 4}).obj()), expected, 1e-14));
}

TEST(Formulas, TetrahedronHasNegatedProductsOfInertia) {
  const Soup corner{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                    {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  const double own = 1.0 / 80;
  const double product = 1.0 / 480;
  const Json solid = {
      {"enclosed", 1.0 / 6},
      {"centroid", {0.25, 0.25, 0.25}},
      {"inertia", {{own, product, product}, {product, own, product}, {product, product, own}}}};
  EXPECT_TRUE(agrees(cpu_record(corner.obj())["volume"], solid, 1e-15));
  Soup inside_out = corner;
  for (Triangle& triangle : inside_out.triangles) std::swap(triangle.a, triangle.b);
  EXPECT_TRUE(agrees(cpu_record(inside_out.obj())["volume"], solid, 1e-15));
  EXPECT_NEAR(cpu_record(inside_out.obj())["volume"]["signed"], -1.0 / 6, 1e-15);
}

Soup turned_inside_out(Soup soup) {
  for (Triangle& triangle : soup.triangles) std::swap(triangle.a, triangle.b);
  return soup;
}

Soup with_unit_cube(Soup soup, Vec3 place, bool inside_out) {
  const Soup cube = box({1, 1, 1}).moved([&](Vec3 p) { return p + place; });
  soup.append(inside_out ? turned_inside_out(cube) : cube);
  return soup;
}

TEST(Formulas, TheVolumesCaveatIsTheFirstThatApplies) {
  const Soup sound = box({2, 3, 4});
  Soup misoriented = with_unit_cube(sound, {9, 0, 0}, false);
  std::swap(misoriented.triangles[0].a, misoriented.triangles[0].b);
  Soup open = misoriented;
  open.triangles.pop_back();
  const std::vector<std::pair<Soup, Json>> cases = {
      {sound, nullptr},
      {turned_inside_out(sound), "inside_out"},
      {with_unit_cube(turned_inside_out(sound), {9, 0, 0}, false), "several_shells"},
      {misoriented, "misoriented"},
      {with_unit_cube(misoriented, {2, 3, 4}, false), "nonmanifold"},
      {with_unit_cube(box({1, 1, 1}), {1, 1, 0}, false), "nonmanifold"},
      {with_unit_cube(open, {2, 3, 4}, false), "open"},
      {{sound.positions, {}}, "open"}};
  Asked volume_alone{.request = {Sections::none()}, .load = {.weld = true}};
  volume_alone.request.sections.add("volume");
  for (const auto& [soup, caveat] : cases) {
    const Json volume = cpu_record(soup.obj(), {.load = {.weld = true}})["volume"];
    EXPECT_EQ(volume["caveat"], caveat);
    EXPECT_EQ(cpu_record(soup.obj(), volume_alone)["volume"], volume);
  }
}

TEST(Formulas, NegativeMassHasNoVolumeButACavityAndAFoilDo) {
  // Pulled through the bottom, one corner turns a part of the shell inside out.
  const Soup pierced = box({2, 3, 4}).moved([](Vec3 p) { return p == Vec3{2, 3, 4} ? Vec3{2, 3, -5} : p; });
  const Json impossible = cpu_record(pierced.obj())["volume"];
  EXPECT_TRUE(impossible["enclosed"].is_null());
  EXPECT_EQ(impossible["caveat"], "overlaps");
  EXPECT_TRUE(impossible["inertia"].is_null());
  const Json hollow = cpu_record(with_unit_cube(box({3, 3, 3}), {1, 1, 1}, true).obj())["volume"];
  EXPECT_NEAR(hollow["inertia"][0][0], (243.0 - 1) / 6, 1e-12);
  const Transform tilt = Transform::from({7, 8, 9}, {0.3, -0.5, 0.2}, 0.7, {1, 1, 1});
  for (const Vec3 size : {Vec3{1, 1, 1e-9}, Vec3{1, 1e-6, 1e-6}}) {
    EXPECT_TRUE(cpu_record(box(size).moved([&](Vec3 p) { return tilt.point(p); }).obj())["volume"]["inertia"]
                    .is_array());
  }
}

TEST(Formulas, AShellThatWindsTwiceHasNoVolume) {
  // A prism on a star that circles its centre twice, with a fan at each end.
  constexpr uint32_t kPoints = 31;
  Soup star{{{0, 0, 0}, {0, 0, 1}}};
  for (uint32_t point = 0; point < kPoints; ++point) {
    const double angle = 4 * kPi * point / kPoints;
    for (const double height : {0.0, 1.0}) star.positions.push_back({cos(angle), sin(angle), height});
    const uint32_t own = 2 + 2 * point;
    const uint32_t next = 2 + 2 * ((point + 1) % kPoints);
    star.triangles.insert(
        star.triangles.end(),
        {{0, next, own}, {1, own + 1, next + 1}, {own, next, next + 1}, {own, next + 1, own + 1}});
  }
  const Json volume = cpu_record(star.obj())["volume"];
  EXPECT_NEAR(volume["signed"], kPoints * sin(4 * kPi / kPoints) / 2, 1e-12);
  EXPECT_TRUE(volume["enclosed"].is_null());
  EXPECT_EQ(volume["caveat"], "overlaps");
}

TEST(Formulas, TheSurfacesBoxLeavesOutUnusedVertices) {
  Soup soup = box({2, 3, 4});
  soup.positions.push_back({-50, 0, 0});
  Asked bounds_alone{{Sections::none()}};
  bounds_alone.request.sections.add("bounds");
  for (const Asked& asked : {Asked(), bounds_alone}) {
    const Json surface = {
        {"min", {0, 0, 0}}, {"max", {2, 3, 4}}, {"size", {2, 3, 4}}, {"diagonal", sqrt(29.0)}};
    EXPECT_TRUE(
        agrees(cpu_record(soup.obj(), asked)["bounds"], {{"min", {-50, 0, 0}}, {"surface", surface}}, 0));
    EXPECT_TRUE(agrees(cpu_record("v 1 2 3\n", asked)["bounds"], {{"surface", nullptr}}, 0));
  }
}

TEST(Formulas, FineTorusApproachesTheSmoothOne) {
  const double volume = 2 * kPi * kPi / 16;
  const Json report = cpu_record(torus(300, 200).obj());
  EXPECT_TRUE(agrees(report,
                     {{"area", {{"total", kPi * kPi}}},
                      {"topology", {{"genus", 1}, {"euler", 0}}},
                      {"volume", {{"enclosed", volume}}}},
                     2e-4));
  EXPECT_NEAR(report["volume"]["inertia"][2][2], volume * (1 + 0.75 / 16), 1e-3);
  EXPECT_NEAR(report["volume"]["inertia"][0][0], volume * (0.5 + 0.625 / 16), 1e-3);
}

TEST(Formulas, MoebiusStripIsManifoldButNotOriented) {
  const Json expected = {{"manifold", true},    {"oriented", false}, {"misoriented_edges", 1},
                         {"boundary_loops", 1}, {"euler", 0},        {"genus", nullptr}};
  EXPECT_TRUE(agrees(cpu_record(moebius_strip(40).obj())["topology"], expected, 0));
}

TEST(Formulas, UndefinedValuesAreNull) {
  const Json expected =
      Json::parse(R"({"area": {"total": 0, "centroid": null}, "volume": {"enclosed": null, "inertia": null},
    "normals": {"mean": null, "max_deviation": null}, "quality": {"angle": {"mean": null, "p50": null}, "dihedral_angle": {"max": null}}})");
  const Json points = cpu_record("v 1 2 3\n", everything());
  EXPECT_TRUE(agrees(points, expected, 0));
  EXPECT_TRUE(
      agrees(points,
             Json::parse(
                 R"({"area": {"min": null}, "topology": {"watertight": false, "genus": null}, "parts": []})"),
             0));
  EXPECT_TRUE(agrees(cpu_record("v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n", everything()), expected, 0));
}

TEST(Formulas, TwoSidedSheetEnclosesNothingAndHasNoVertexNormals) {
  const Json report = cpu_record("v .1 .2 .3\nv 1.7 .3 .9\nv .4 1.9 .7\nf 1 2 3\nf 3 2 1\n");
  EXPECT_TRUE(agrees(
      report,
      Json::parse(R"({"volume": {"enclosed": 0, "centroid": null}, "topology": {"duplicate_triangles": 1},
    "normals": {"undefined_vertices": 3, "max_deviation": null}})"),
      0));
}

TEST(Formulas, TextureCoordinatesAndStoredNormals) {
  const Json report = cpu_record(
      "v 0 0 0\nv 2 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 0.5\nvt nan 7\nvn 0 0 1\nvn 0 0 -2\nvn 0 0 0\n"
      "f 1/1/1 2/2/1 3/3/2\nf 1/1/3 2/3/2 3/2\nf 1 2 3\nf 1/1 2/2 3/4\n");
  EXPECT_TRUE(agrees(
      report, Json::parse(R"({"normals": {"stored": {"invalid": 1, "not_unit": 1, "opposed_corners": 2}},
    "uv": {"min": [0, 0], "max": [1, 0.5], "area": 0.5, "density": 0.25, "flipped_triangles": 1, "unmapped_triangles": 2}})"),
      0));
}

Json without(Json report, std::initializer_list<const char*> sections) {
  for (const char* section : sections) report.erase(section);
  return report;
}

Soup lumpy_torus() {
  Random random(2);
  return torus(40, 30).moved([&](Vec3 p) { return p * between(random, 1, 1.02); });
}

TEST(Invariants, Renumbering) {
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    const Soup soup = random_soup(random);
    ASSERT_TRUE(
        agrees(cpu_record(soup.renumbered(random).obj()), without(cpu_record(soup.obj()), {"file"}), 1e-11));
  }
}

TEST(Invariants, FingerprintSeesOrientationAndPositionButNotWeldingOrFormat) {
  Soup soup = box({2, 3, 4});
  const Json original = cpu_record(soup.obj())["fingerprint"];
  EXPECT_EQ(cpu_record(soup.stl())["fingerprint"], original);
  EXPECT_EQ(cpu_record(soup.stl(), {.load = {.weld = false}})["fingerprint"], original);
  EXPECT_EQ(
      cpu_record(
          soup.moved([](Vec3 p) { return Vec3{p.x == 0 ? -0.0 : p.x, p.y, p.z}; }).ply())["fingerprint"],
      original);
  EXPECT_NE(cpu_record(box({std::nextafter(2.0, 3), 3, 4}).obj())["fingerprint"], original);
  std::swap(soup.triangles[0].a, soup.triangles[0].b);
  EXPECT_NE(cpu_record(soup.obj())["fingerprint"], original);
}

TEST(Invariants, RigidMotion) {
  const Soup soup = lumpy_torus();
  const Transform motion = Transform::from({5, -7, 3}, {0.3, -0.5, 0.2}, 0.6, {1, 1, 1});
  const Json before = cpu_record(soup.obj());
  const Json after = cpu_record(soup.moved([&](Vec3 p) { return motion.point(p); }).obj());
  EXPECT_TRUE(agrees(after,
                     {{"topology", before["topology"]},
                      {"quality", before["quality"]},
                      {"area", {{"total", before["area"]["total"]}}},
                      {"volume", {{"signed", before["volume"]["signed"]}}}},
                     1e-10));
}

TEST(Invariants, ScalingByPowersOfTwoIsExactOverTheWholeRange) {
  const Soup soup = lumpy_torus();
  const Json before = cpu_record(soup.obj());
  for (const int exponent : {-160, -20, 160}) {
    const Json after = cpu_record(soup.moved([&](Vec3 p) { return p * std::ldexp(1, exponent); }).obj());
    EXPECT_EQ(after["area"]["total"], std::ldexp(before["area"]["total"].get<double>(), 2 * exponent));
    EXPECT_EQ(after["volume"]["inertia"][0][1],
              std::ldexp(before["volume"]["inertia"][0][1].get<double>(), 5 * exponent));
    EXPECT_TRUE(agrees(after["quality"], without(before["quality"], {"edge_length"}), 1e-12));
  }
  EXPECT_EQ(cpu_record(box({1e-60, 1e-60, 1e-60}).obj())["error"]["code"], "limit");
  EXPECT_EQ(cpu_record(box({1e60, 1, 1}).obj())["error"]["code"], "limit");
}

TEST(Invariants, MapCoordinatesKeepTheInertiaEvenWithAStrayVertex) {
  Soup soup = box({2, 3, 4}).moved([](Vec3 p) { return p + Vec3{612345.678, 5234567.891, 310.25}; });
  soup.positions.push_back({});
  EXPECT_TRUE(agrees(cpu_record(soup.obj())["volume"],
                     without(cpu_record(box({2, 3, 4}).obj())["volume"], {"centroid"}), 1e-8));
}

TEST(Invariants, NoValueDependsOnTheOtherSections) {
  const std::string text = lumpy_torus().obj();
  const Json whole = cpu_record(text, everything());
  for (const SectionType& section : section_types()) {
    Asked asked{{Sections::none().add(section.name)}};
    asked.request.shape = everything().request.shape;
    const Json part = cpu_record(text, asked);
    EXPECT_EQ(part.size(), 4);
    EXPECT_TRUE(agrees(whole, part, 0));
  }
}

TEST(Invariants, TheBytesDoNotDependOnTheProcessorsInstructions) {
  if (best_instructions() == Instructions::kBaseline) GTEST_SKIP() << "skipped: this processor has no AVX2";
  Random random(5);
  Workers workers(1);
  for (int round = 0; round < 100; ++round) {
    const Soup soup = round == 0 ? torus(70, 40) : random_soup(random);
    const PackedView mesh = soup.view();
    const auto report_with = [&](Instructions instructions) {
      cpu::Executor executor(workers, instructions);
      Timeline timeline;
      Report report;
      Surface<cpu::Executor> surface(executor, mesh);
      measure_sections(surface, report, timeline);
      return report_json(report).dump();
    };
    ASSERT_EQ(report_with(Instructions::kAvx2), report_with(Instructions::kBaseline));
  }
}

TEST(Invariants, TheBytesDependNeitherOnThreadsNorOnTheOrderOfItems) {
  Random random(4);
  std::map<std::string, Soup> soups = awkward_meshes(20'000);
  for (int round = 0; round < 30; ++round) soups[std::to_string(round)] = random_soup(random);
  // Each thread of a CPU owns a range of vertices. In these two, few and nearly all triangles span several
  // ranges.
  soups["torus"] = torus(400, 90);
  soups["renumbered torus"] = soups["torus"].renumbered(random);
  for (const size_t size : {0, 1, 31, 33, 1023, 1024, 1025}) {
    soups["strip " + std::to_string(size)] = strip(size);
  }
  for (const auto& [name, soup] : soups) {
    for (const std::string& bytes : {soup.obj(), soup.stl(), soup.ply()}) {
      const std::string expected = cpu_record(bytes, in_detail()).dump();
      ASSERT_TRUE(cpu_record(bytes, in_detail(), 5).dump() == expected) << name;
      ASSERT_TRUE(record_from(shuffled_backend(), bytes, in_detail()).dump() == expected) << name;
    }
  }
}

}  // namespace
}  // namespace meshgauge::testing
