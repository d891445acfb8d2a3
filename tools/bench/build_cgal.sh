#!/usr/bin/env bash
# build_cgal.sh PREFIX OUTPUT: builds a program that prints, for each mesh, how many intersecting pairs CGAL finds on
# one core, and in how many seconds. After --autorefine, it prints the triangles that it cuts them into, with snap
# rounding. CGAL is under the GPL, so nothing but this benchmark may use it.
set -euo pipefail
x86_64-conda-linux-gnu-g++ -std=c++17 -O3 -DNDEBUG -w -isystem "$1/include" -o "$2" -xc++ - \
  -L"$1/lib" -Wl,-rpath,"$1/lib" -lmpfr -lgmp <<'END'
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/IO/polygon_soup_io.h>
#include <CGAL/Polygon_mesh_processing/autorefinement.h>
#include <CGAL/Polygon_mesh_processing/repair_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <chrono>
int main(int count, char** paths) {
  namespace pmp = CGAL::Polygon_mesh_processing;
  const bool refines = count > 1 && std::string(paths[1]) == "--autorefine";
  for (int index = refines ? 2 : 1; index < count; ++index) {
    std::vector<CGAL::Epick::Point_3> points;
    std::vector<std::vector<size_t>> faces;
    if (!CGAL::IO::read_polygon_soup(paths[index], points, faces)) return 2;
    pmp::merge_duplicate_points_in_polygon_soup(points, faces);
    std::vector<std::array<size_t, 3>> triangles;
    for (const auto& face : faces) {
      if (face.size() != 3) return 2;
      if (!CGAL::collinear(points[face[0]], points[face[1]], points[face[2]])) {
        triangles.push_back({face[0], face[1], face[2]});
      }
    }
    std::vector<std::pair<size_t, size_t>> pairs;
    const auto start = std::chrono::steady_clock::now();
    if (refines) pmp::autorefine_triangle_soup(points, triangles, CGAL::parameters::apply_iterative_snap_rounding(true));
    else pmp::triangle_soup_self_intersections(points, triangles, std::back_inserter(pairs));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << (refines ? triangles.size() : pairs.size()) << ' ' << taken.count() << std::endl;
  }
}
END
