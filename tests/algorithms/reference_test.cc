// Checks the report against a naive implementation that shares no formula or algorithm with the product.
#include <algorithm>
#include <numeric>
#include <set>

#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

using Real = long double;
using Point = std::array<Real, 3>;
using Edge = std::pair<uint32_t, uint32_t>;

Point minus(Point a, Point b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Real norm(Point a) { return std::hypot(a[0], a[1], a[2]); }
Point times(Point a, Real factor) { return {a[0] * factor, a[1] * factor, a[2] * factor}; }

// Kahan's formula, from the diagonals of a rhombus.
Real degrees_between(Point a, Point b) {
  const Point u = times(a, 1 / norm(a));
  return 360 / std::numbers::pi_v<Real> *
         std::atan2(norm(minus(u, times(b, 1 / norm(b)))), norm(minus(u, times(b, -1 / norm(b)))));
}

Json summary(std::vector<Real> values) {
  if (values.empty()) return {{"min", nullptr}, {"max", nullptr}, {"mean", nullptr}, {"p50", nullptr}};
  std::ranges::sort(values);
  Json json{{"min", values.front()},
            {"max", values.back()},
            {"mean", std::reduce(values.begin(), values.end()) / values.size()}};
  for (const int rank : {25, 50, 75, 90, 95}) {
    size_t taken = 1;
    while (100 * taken < rank * values.size()) ++taken;
    json["p" + std::to_string(rank)] = values[taken - 1];
  }
  return json;
}

size_t count_connected_sets(const std::vector<Edge>& links) {
  std::map<uint32_t, std::set<uint32_t>> neighbours;
  for (const auto& [a, b] : links) {
    neighbours[a].insert(b);
    neighbours[b].insert(a);
  }
  size_t sets = 0;
  for (; !neighbours.empty(); ++sets) {
    for (std::vector<uint32_t> stack{neighbours.begin()->first}; !stack.empty();) {
      const auto node = neighbours.extract(stack.back());
      stack.pop_back();
      if (node) stack.insert(stack.end(), node.mapped().begin(), node.mapped().end());
    }
  }
  return sets;
}

class Reference {
 public:
  explicit Reference(const Soup& soup) : soup_(soup) {
    for (size_t index = 0; index < soup.triangles.size(); ++index) {
      const auto [a, b, c] = soup.triangles[index];
      const Point u = minus(at(b), at(a));
      const Point v = minus(at(c), at(a));
      normals_.push_back({u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]});
      if (std::set{a, b, c}.size() < 3) continue;
      ++live_;
      distinct_.insert({a, b, c});
      for (const auto& [from, to, apex] : {std::array{a, b, c}, {b, c, a}, {c, a, b}}) {
        edges_[std::minmax(from, to)].emplace_back(index, from < to);
        links_[from].emplace_back(to, apex);
        stars_[from].push_back(index);
      }
    }
  }

  Json report() const {
    return {{"area", area()}, {"normals", normals()}, {"topology", topology()}, {"quality", quality()}};
  }

 private:
  Point at(uint32_t vertex) const {
    return {soup_.positions[vertex].x, soup_.positions[vertex].y, soup_.positions[vertex].z};
  }

  Json area() const {
    std::vector<Real> areas;
    areas.reserve(normals_.size());
    for (const Point& normal : normals_) areas.push_back(norm(normal) / 2);
    Json json = summary(areas);
    json["total"] = std::reduce(areas.begin(), areas.end());
    return json;
  }

  Json normals() const {
    size_t undefined = 0;
    std::vector<Real> deviations;
    for (const auto& [vertex, triangles] : stars_) {
      Point sum{};
      for (const size_t triangle : triangles) sum = minus(sum, times(normals_[triangle], -1));
      const Real noise = 1e-14L * triangles.size();
      undefined += norm(sum) < noise ? 1 : 0;
      for (const size_t triangle : triangles) {
        if (norm(sum) >= noise && norm(normals_[triangle]) > 0) {
          deviations.push_back(degrees_between(sum, normals_[triangle]));
        }
      }
    }
    return {{"undefined_vertices", undefined}, {"max_deviation", summary(deviations)["max"]}};
  }

  Json topology() const {
    std::vector<Edge> all;
    std::vector<Edge> boundary;
    size_t nonmanifold = 0;
    size_t misoriented = 0;
    bool balanced = true;
    for (const auto& [edge, uses] : edges_) {
      const size_t upward = std::ranges::count(uses, true, &EdgeUse::second);
      all.push_back(edge);
      if (uses.size() == 1) boundary.push_back(edge);
      nonmanifold += uses.size() > 2 ? 1 : 0;
      misoriented += uses.size() == 2 && upward != 1 ? 1 : 0;
      balanced = balanced && (uses.size() == 1 || 2 * upward == uses.size());
    }
    const auto pinched =
        std::ranges::count_if(links_, [](const auto& link) { return count_connected_sets(link.second) > 1; });
    std::set<Point> places;
    for (uint32_t vertex = 0; vertex < soup_.positions.size(); ++vertex) places.insert(at(vertex));
    return {{"edges", all.size()},
            {"boundary_edges", boundary.size()},
            {"nonmanifold_edges", nonmanifold},
            {"misoriented_edges", misoriented},
            {"boundary_loops", count_connected_sets(boundary)},
            {"nonmanifold_vertices", pinched},
            {"components", count_connected_sets(all)},
            {"unreferenced_vertices", soup_.positions.size() - links_.size()},
            {"collapsed_triangles", soup_.triangles.size() - live_},
            {"duplicate_vertices", soup_.positions.size() - places.size()},
            {"duplicate_triangles", live_ - distinct_.size()},
            {"euler", static_cast<int64_t>(links_.size() - all.size() + live_)},
            {"watertight", live_ > 0 && boundary.empty() && nonmanifold == 0},
            {"manifold", nonmanifold == 0 && pinched == 0},
            {"oriented", balanced}};
  }

  Json quality() const {
    std::vector<Real> lengths;
    std::vector<Real> dihedrals;
    std::map<uint32_t, Real> degree;
    for (const auto& [edge, uses] : edges_) {
      lengths.push_back(norm(minus(at(edge.first), at(edge.second))));
      ++degree[edge.first];
      ++degree[edge.second];
      if (uses.size() == 2 && norm(normals_[uses[0].first]) > 0 && norm(normals_[uses[1].first]) > 0) {
        dihedrals.push_back(degrees_between(normals_[uses[0].first], normals_[uses[1].first]));
      }
    }
    std::vector<Real> valences;
    valences.reserve(degree.size());
    for (const auto& [vertex, count] : degree) valences.push_back(count);
    std::vector<Real> angles;
    std::vector<Real> ratios;
    for (size_t index = 0; index < normals_.size(); ++index) {
      if (norm(normals_[index]) == 0) continue;
      const auto [a, b, c] = soup_.triangles[index];
      std::vector<Real> sides;
      for (const auto& [tip, left, right] : {std::array{a, b, c}, {b, c, a}, {c, a, b}}) {
        angles.push_back(degrees_between(minus(at(left), at(tip)), minus(at(right), at(tip))));
        sides.push_back(norm(minus(at(left), at(right))));
      }
      const Real inradius = norm(normals_[index]) / (sides[0] + sides[1] + sides[2]);
      ratios.push_back(std::ranges::max(sides) / (2 * std::numbers::sqrt3_v<Real> * inradius));
    }
    return {{"degenerate_triangles", normals_.size() - ratios.size()},
            {"edge_length", summary(lengths)},
            {"angle", summary(angles)},
            {"aspect_ratio", summary(ratios)},
            {"dihedral_angle", summary(dihedrals)},
            {"valence", summary(valences)}};
  }

  using EdgeUse = std::pair<size_t, bool>;  // A triangle, and whether it runs the edge upwards.

  const Soup& soup_;
  std::vector<Point> normals_;
  std::map<Edge, std::vector<EdgeUse>> edges_;
  std::map<uint32_t, std::vector<Edge>> links_;
  std::map<uint32_t, std::vector<size_t>> stars_;
  std::set<std::set<uint32_t>> distinct_;
  size_t live_ = 0;
};

TEST(Reference, AgreesOnRandomSoups) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Soup soup = random_soup(random);
    const Json report = cpu_record(soup.obj(), in_detail());
    ASSERT_TRUE(agrees(report, Reference(soup).report(), 1e-10)) << "round " << round;
    ASSERT_EQ(report["parts"].size(), report["topology"]["components"]);
  }
}

TEST(Reference, AgreesOnAwkwardMeshes) {
  for (const auto& [name, soup] : awkward_meshes(3000)) {
    EXPECT_TRUE(agrees(cpu_record(soup.obj(), in_detail()), Reference(soup).report(), 1e-9)) << name;
  }
}

}  // namespace
}  // namespace meshgauge::testing
