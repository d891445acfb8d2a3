#include "algorithms/repair/cracks.h"

#include <algorithm>

#include "algorithms/repair/shells.h"
#include "mesh/surface/surface.h"

namespace meshgauge {
namespace {

constexpr double kWidestShare = 1e-3;  // Of the diagonal.

class CrackFinder {
 public:
  CrackFinder(const HalfedgeMesh& mesh, const ShellList& list, std::span<const uint32_t> boundary,
              cpu::Executor& executor)
      : mesh_(mesh), list_(list), boundary_(boundary) {
    for (const uint32_t corner : boundary)
      edges_.push_back({mesh.from(corner), mesh.to(corner), mesh.to(corner)});
    surface_.emplace(executor,
                     PackedView{mesh.positions.data(), edges_.data(), mesh.positions.size(), edges_.size()});
    index_ = surface_->mesh_bvh();
  }

  // From the middle of an edge to another shell's that runs beside it. Infinite beyond `reach`.
  double width_at(uint32_t corner, double reach) const {
    constexpr int kMaxNeighbours = 256;
    const Vec3 middle = mesh_.positions[mesh_.from(corner)] + mesh_.along(corner) / 2;
    double least = kInfinity;
    int neighbours = 0;
    index_.for_each_overlapping(Box{middle, middle}.grown(reach), [&](uint32_t edge) {
      if (const uint32_t other = boundary_[edge]; could_be_joined(corner, other)) {
        least = lesser(least, squared_distance_to_segment(middle, mesh_.positions[mesh_.from(other)],
                                                          mesh_.positions[mesh_.to(other)]));
      }
      return ++neighbours < kMaxNeighbours;
    });
    return sqrt(least) <= reach ? sqrt(least) : kInfinity;
  }

 private:
  // The two sides of a thin wall could not.
  bool could_be_joined(uint32_t one, uint32_t other) const {
    const auto normal = [&](uint32_t corner) { return normalized(mesh_.facet(corner / 3).scaled_normal()); };
    const double along = dot(normalized(mesh_.along(one)), normalized(mesh_.along(other)));
    return list_.numbers[one / 3] != list_.numbers[other / 3] && fabs(along) > 0.95 &&
           dot(normal(one), normal(other)) * along < 0.9;
  }

  const HalfedgeMesh& mesh_;
  const ShellList& list_;
  std::span<const uint32_t> boundary_;
  std::vector<Triangle> edges_;
  std::optional<Surface<cpu::Executor>> surface_;
  MeshBvh index_{};
};

}  // namespace

double gap_for_cracks(const HalfedgeMesh& mesh, cpu::Executor& executor) {
  std::vector<uint32_t> boundary;
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
    if (mesh.twins[corner] == kNone) boundary.push_back(corner);
  }
  if (boundary.empty()) return 0;
  const ShellList list = list_shells(mesh);
  Box box;
  for (const Shell& shell : list.shells) box.merge(shell.box);
  const CrackFinder finder(mesh, list, boundary, executor);
  std::vector<double> widths;
  double whole = 0;
  double cracked = 0;
  for (const uint32_t corner : boundary) {
    const double own = length(mesh.along(corner));
    const double width = finder.width_at(corner, lesser(own / 16, kWidestShare * box.diagonal()));
    whole += own;
    if (width == kInfinity) continue;
    cracked += own;
    widths.push_back(width);
  }
  if (4 * cracked < whole) return 0;
  // Vertices are also apart along a crack, and a few edges lie near another by chance.
  const auto usual = widths.begin() + static_cast<ptrdiff_t>(widths.size() * 9 / 10);
  std::ranges::nth_element(widths, usual);
  return 3 * *usual;
}

}  // namespace meshgauge
