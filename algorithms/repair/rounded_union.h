// One attempt at a union that has no intersections in the output's numbers.
//
// Rounding the exact union turns over its thinnest features, and parting its bodies moves vertices. Either
// may make new intersections. So the near contacts there are fused, and it is united again, until none is
// left.
#pragma once

#include <set>

#include "algorithms/repair/piece_attributes.h"
#include "algorithms/repair/split_nonmanifold.h"
#include "algorithms/solid/unite/union_boundary.h"

namespace meshgauge {

struct Rounding {
  bool to_floats;
  double step;  // Between two floats where the mesh is. It is the unit of all tolerances, for doubles too.
  double diagonal;  // Of the mesh.
};

class RoundedUnion {
 public:
  RoundedUnion(UnionInput input, const Rounding& rounding, UnionSearches& searches, Workers& workers);

  // Returns false if the intersections don't die down.
  bool run();

  // After a failure, this at least makes it a manifold.
  void give_up();

  UnionInput mesh;
  HostBuffer<PieceOrigin> origins;  // Among the input's triangles.
  std::set<uint32_t> troubled;      // Those of them whose pieces kept intersecting.
  std::set<uint32_t> fins;          // And those that could be seen, but bound nothing, or next to nothing.
  uint64_t first_pairs = 0;
  double displacement = 0;  // The most that one step moved a vertex.
  bool has_changed = false;

 private:
  using Pairs = std::vector<uint64_t>;

  // Of the boundary before any contact was fused.
  struct ExactPiece {
    Facet facet;
    uint32_t origin;
  };

  void follow(std::span<const uint32_t> sources);
  void weld(bool drops_collinear);
  void suspect(const Pairs& pairs);
  Pairs search_near_changes();
  Pairs fuse(Pairs pairs, double tolerance);
  size_t keep_boundary(FillRule rule);
  bool is_large_enough_to_see(double area) const;
  bool is_manifold();
  void part_bodies(const Parting& parting);
  std::vector<ExactPiece> large_pieces() const;
  std::vector<double> areas_by_origin() const;
  void find_vanished_fins(std::span<const ExactPiece> exact, std::span<const double> exact_areas);
  void drop_flakes();

  size_t input_triangles_;
  Rounding rounding_;
  UnionSearches& searches_;
  Workers& workers_;

  // The vertices that may have new intersections around them: those that are marked, and any that came later.
  std::vector<bool> is_suspect_;
};

}  // namespace meshgauge
