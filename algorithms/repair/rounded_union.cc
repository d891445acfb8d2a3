#include "algorithms/repair/rounded_union.h"

#include "algorithms/repair/join_twins.h"
#include "algorithms/repair/near_contacts.h"
#include "algorithms/repair/shell_sizes.h"
#include "algorithms/solid/mend/box_index.h"
#include "core/geometry/floats.h"
#include "core/geometry/ray.h"
#include "mesh/shape_options.h"

namespace meshgauge {
namespace {

struct HasSuspectVertex {
  static constexpr const char* kName = "select_suspects";
  const Triangle* triangles;
  const std::vector<bool>* is_suspect;

  bool operator()(size_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return (*is_suspect)[a] || (*is_suspect)[b] || (*is_suspect)[c];
  }
};

// The triangles whose boxes overlap one of these.
HostBuffer<uint32_t> triangles_near(const PackedView& mesh, std::vector<Box> boxes, cpu::Executor& executor) {
  Box all;
  for (const Box& box : boxes) all.merge(box);
  const UnitFrame frame = UnitFrame::around(all);
  for (Box& box : boxes) box = {frame.local(box.min), frame.local(box.max)};
  const BoxIndex index(boxes);
  HostBuffer<uint32_t> marks = executor.filled<uint32_t>(mesh.triangle_count, 0);
  executor.workers().run_ranges(marks.size(), 8192, [&](size_t begin, size_t end) {
    for (size_t triangle = begin; triangle < end; ++triangle) {
      index.for_each_overlapping(frame.local(facet_of(mesh, triangle)).bounds(), [&](uint32_t /*box*/) {
        marks[triangle] = 1;
        return false;
      });
    }
  });
  return select_items(executor, marks.size(), IsMarked{marks.data()});
}

}  // namespace

RoundedUnion::RoundedUnion(UnionInput input, const Rounding& rounding, UnionSearches& searches,
                           Workers& workers)
    : mesh(std::move(input)),
      origins(mesh.triangles.size()),
      input_triangles_(mesh.triangles.size()),
      rounding_(rounding),
      searches_(searches),
      workers_(workers) {
  for (uint32_t triangle = 0; triangle < origins.size(); ++triangle) origins[triangle] = {triangle};
  for (Vec3& position : mesh.positions)
    position = rounding.to_floats ? rounded_to_floats(position) : position;
}

bool RoundedUnion::run() {
  constexpr int kMaxRounds = 40;
  constexpr int kMaxDoublings = 7;
  first_pairs = keep_boundary(FillRule::kNonZero);
  if (!has_changed && searches_.is_manifold()) return true;
  has_changed = true;
  const std::vector<ExactPiece> exact = large_pieces();
  const std::vector<double> exact_areas = areas_by_origin();
  size_t max_pairs = 0;
  int fusings = 0;
  uint64_t partings = 0;
  for (int round = 0; round < kMaxRounds; ++round) {
    const Pairs pairs = search_near_changes();
    if (round == 0) max_pairs = 2 * pairs.size() + 200;
    for (size_t pair = 0; pair < pairs.size() && round > 0; ++pair)
      troubled.insert({origins[pairs[pair] >> 32].triangle, origins[pairs[pair] & UINT32_MAX].triangle});
    if (pairs.size() > max_pairs) return false;
    const double tolerance = std::ldexp(4 * rounding_.step, lesser(fusings / 2, kMaxDoublings));
    fusings += pairs.empty() ? 0 : 1;
    const bool is_clean = fuse(pairs, tolerance).empty();
    if (is_clean && is_manifold()) {
      drop_flakes();
      find_vanished_fins(exact, exact_areas);
      return true;
    }
    // From here on, what is inside out is only the work of rounding.
    keep_boundary(FillRule::kPositive);
    if (!is_clean) continue;
    part_bodies({8 * rounding_.step, partings++});
    fusings = 0;  // A wide tolerance would join them again.
  }
  return false;
}

void RoundedUnion::give_up() {
  weld(false);
  part_bodies({});
}

void RoundedUnion::follow(std::span<const uint32_t> sources) {
  if (sources.empty())
    throw Error(ErrorCode::kEmpty, "the mesh encloses nothing, so there is no solid to unite");
  HostBuffer<PieceOrigin> followed(sources.size());
  for (size_t place = 0; place < sources.size(); ++place) followed[place] = origins[sources[place]];
  origins = std::move(followed);
}

void RoundedUnion::weld(bool drops_collinear) {
  const HostBuffer<uint32_t> kept = mesh.weld(drops_collinear, workers_);
  if (kept.size() == origins.size()) return;
  has_changed = true;
  follow(kept);
}

void RoundedUnion::suspect(const Pairs& pairs) {
  is_suspect_.assign(mesh.positions.size(), false);
  for (const uint64_t pair : pairs) {
    for (const Triangle own : {mesh.triangles[pair >> 32], mesh.triangles[pair & UINT32_MAX]})
      is_suspect_[own.a] = is_suspect_[own.b] = is_suspect_[own.c] = true;
  }
}

RoundedUnion::Pairs RoundedUnion::search_near_changes() {
  cpu::Executor executor(workers_);
  is_suspect_.resize(mesh.positions.size(), true);
  std::vector<Box> boxes;
  for (const size_t triangle :
       select_items(executor, mesh.triangles.size(), HasSuspectVertex{mesh.triangles.data(), &is_suspect_}))
    boxes.push_back(facet_of(mesh.view(), triangle).bounds());
  weld(false);
  if (boxes.empty()) return {};
  const bool is_local = 8 * boxes.size() < mesh.triangles.size();
  const HostBuffer<uint32_t> near = is_local ? triangles_near(mesh.view(), std::move(boxes), executor)
                                             : numbered(executor, mesh.triangles.size());
  if (near.empty()) return {};

  // With only their own vertices, so that the search takes no longer than they need.
  HostMesh excerpt;
  std::vector<uint32_t> numbers(mesh.positions.size(), kNone);
  const auto number_of = [&](uint32_t vertex) {
    if (numbers[vertex] == kNone) {
      numbers[vertex] = static_cast<uint32_t>(excerpt.positions.size());
      excerpt.positions.push_back(mesh.positions[vertex]);
    }
    return numbers[vertex];
  };
  for (const uint32_t triangle : near) {
    const auto [a, b, c] = mesh.triangles[triangle];
    excerpt.triangles.push_back({number_of(a), number_of(b), number_of(c)});
  }
  searches_.load(view_of(excerpt));
  Pairs pairs = searches_.intersecting_pairs();
  for (uint64_t& pair : pairs) pair = uint64_t{near[pair >> 32]} << 32 | near[pair & UINT32_MAX];
  // A triangle that is far thinner than any float counts as meeting itself, so that it is fused away.
  const double no_height = 0x1p-16 * rounding_.step;
  for (const size_t triangle :
       select_items(executor, mesh.triangles.size(), HasSuspectVertex{mesh.triangles.data(), &is_suspect_})) {
    const Facet facet = facet_of(mesh.view(), triangle);
    if (squared_length(facet.scaled_normal()) <= no_height * no_height * facet.squared_longest_edge())
      pairs.push_back(triangle << 32 | triangle);
  }
  suspect(pairs);
  return pairs;
}

// Returns the pairs that are left.
RoundedUnion::Pairs RoundedUnion::fuse(Pairs pairs, double tolerance) {
  constexpr int kMaxPasses = 4;
  for (int pass = 0; pass < kMaxPasses && !pairs.empty(); ++pass) {
    const FusedContacts fused = fuse_near_contacts(mesh, pairs, tolerance);
    follow(fused.sources);
    displacement = greater(displacement, fused.displacement);
    if (!fused.has_changed) break;
    pairs = search_near_changes();
  }
  return pairs;
}

// Returns the number of pairs that it has cut.
size_t RoundedUnion::keep_boundary(FillRule rule) {
  weld(true);
  searches_.load(mesh.view());
  const Pairs pairs = searches_.intersecting_pairs();
  suspect(pairs);
  UnionBoundary boundary = union_boundary(mesh, pairs, rule, searches_, workers_);
  mesh.operands.clear();
  if (pairs.empty() && boundary.is_whole) return 0;
  has_changed = true;
  for (const Vec3 position : boundary.new_positions)
    mesh.positions.push_back(rounding_.to_floats ? rounded_to_floats(position) : position);
  for (const auto [corners, source] : boundary.fins) {
    if (rule == FillRule::kNonZero && is_large_enough_to_see(facet_of(mesh.view(), corners).area()))
      fins.insert(origins[source].triangle);
  }
  mesh.triangles = std::move(boundary.triangles);
  follow(boundary.sources);
  for (size_t triangle = 0; triangle < origins.size(); ++triangle)
    origins[triangle].is_reversed = origins[triangle].is_reversed != boundary.is_reversed[triangle];
  return pairs.size();
}

bool RoundedUnion::is_large_enough_to_see(double area) const {
  return area > kRoundingShare * rounding_.diagonal * rounding_.diagonal;
}

bool RoundedUnion::is_manifold() {
  searches_.load(mesh.view());
  return searches_.is_manifold();
}

void RoundedUnion::part_bodies(const Parting& parting) {
  HalfedgeMesh edited{.positions = std::move(mesh.positions),
                      .triangles = std::move(mesh.triangles),
                      .keeps_to_floats = rounding_.to_floats};
  for (uint32_t triangle = 0; triangle < origins.size(); ++triangle) edited.provenances.push_back({triangle});
  edited.twins.assign(edited.corner_count(), kNone);
  cpu::Executor executor(workers_);
  join_twins(edited, std::vector<ShellLabel>(origins.size(), {0}), executor);
  split_nonmanifold(edited, executor, parting);
  displacement = greater(displacement, edited.max_displacement);
  std::vector<uint32_t> sources;
  sources.reserve(edited.provenances.size());
  for (const FaceProvenance& provenance : edited.provenances) sources.push_back(provenance.triangle);
  mesh = {std::move(edited.positions), std::move(edited.triangles)};
  follow(sources);
}

std::vector<RoundedUnion::ExactPiece> RoundedUnion::large_pieces() const {
  std::vector<ExactPiece> pieces;
  for (size_t piece = 0; piece < origins.size(); ++piece) {
    const Facet facet = facet_of(mesh.view(), piece);
    if (is_large_enough_to_see(facet.area())) pieces.push_back({facet, origins[piece].triangle});
  }
  return pieces;
}

std::vector<double> RoundedUnion::areas_by_origin() const {
  std::vector<double> areas(input_triangles_);
  for (size_t piece = 0; piece < origins.size(); ++piece)
    areas[origins[piece].triangle] += facet_of(mesh.view(), piece).area();
  return areas;
}

// Rounding closes hairline gaps, but it also wipes out leaves that are as thin. Those leave no solid on
// either side.
void RoundedUnion::find_vanished_fins(std::span<const ExactPiece> exact,
                                      std::span<const double> exact_areas) {
  const std::vector<double> areas = areas_by_origin();
  const double reach = 2 * displacement + 16 * rounding_.step;
  std::vector<WindingRay> rays;
  std::vector<uint32_t> suspects;
  for (const auto& [facet, origin] : exact) {
    if (exact_areas[origin] - areas[origin] < facet.area() / 2) continue;
    suspects.push_back(origin);
    for (const double distance : {reach, -reach})
      rays.push_back(probe_beside(facet, facet.at(generic_barycentrics()), distance));
  }
  if (rays.empty()) return;
  searches_.load(mesh.view());
  const std::vector<RayTally> tallies = searches_.cast(rays, {}).by_ray;
  for (size_t suspect = 0; suspect < suspects.size(); ++suspect) {
    if (tallies[2 * suspect].winding == 0 && tallies[2 * suspect + 1].winding == 0)
      fins.insert(suspects[suspect]);
  }
}

// Where faces were flush but for rounding, shells without thickness are left between them.
void RoundedUnion::drop_flakes() {
  const ShellSizes shells(mesh.view());
  const double min_thickness = 2 * kRoundingShare * rounding_.diagonal;
  std::vector<uint32_t> kept;
  bool keeps_thin_body = false;
  for (uint32_t triangle = 0; triangle < origins.size(); ++triangle) {
    const auto [volume, area] = shells.at_triangle(triangle);
    const bool is_thin = 2 * fabs(volume) < min_thickness * area;
    // A thin body may be a leaf that can be seen.
    if (is_thin && (volume <= 0 || !is_large_enough_to_see(area))) continue;
    keeps_thin_body = keeps_thin_body || is_thin;
    if (is_thin && is_large_enough_to_see(facet_of(mesh.view(), size_t{triangle}).area()))
      fins.insert(origins[triangle].triangle);
    kept.push_back(triangle);
  }
  if (!kept.empty() && kept.size() < origins.size()) {
    for (size_t place = 0; place < kept.size(); ++place) mesh.triangles[place] = mesh.triangles[kept[place]];
    mesh.triangles.resize(kept.size());
    follow(kept);
  }
  // Or it may be a cavity that rounding has turned inside out, and so is buried.
  if (keeps_thin_body) keep_boundary(FillRule::kPositive);
}

}  // namespace meshgauge
