#include "algorithms/distance/attributes.h"

#include <atomic>
#include <mutex>

#include "core/cpu/executor.h"
#include "core/geometry/distance.h"
#include "core/geometry/hash.h"
#include "mesh/digests.h"
#include "mesh/surface/surface.h"

namespace meshgauge {
namespace {

// What a mesh has at one point.
struct Look {
  std::optional<Vec3> uv;
  std::optional<Vec3> normal;
  Vec3 colour;
  double opacity;
  uint64_t finish;  // A hash of the rest of its material,
  uint64_t images;  // and one of its textures.
};

struct LookTolerance {
  double uv = 2e-4;
  double normal_cosine = 0.9999;
  double colour = 1.5 / 255;
};

class LookFinder {
 public:
  LookFinder(const HostMesh& mesh, bool is_one_format)
      : mesh_(mesh),
        materials_(mesh.info.shown_materials()),
        face_colours_(spread_over_triangles<Rgba>(mesh.face_colours.values, mesh.triangles.size(),
                                                  mesh.continues_face)) {
    for (const Material* material : materials_) {
      // A writer may move the colour to the vertices, so that is compared apart.
      Material rest = is_one_format ? *material : Material();
      rest.colour.reset();
      finishes_.push_back(digest_of(rest));
      uint64_t images = 0;
      for (const TextureMap& map : material->maps) {
        if (is_one_format || map.kind == MapKind::kBaseColour)
          images += hash_in_order(static_cast<uint64_t>(map.kind), map.image->checksum, 0);
      }
      images_.push_back(images);
    }
  }

  Facet facet(size_t triangle) const { return facet_of(view_of(mesh_), triangle); }

  Look at(size_t triangle, Vec3 weights) const {
    const size_t material = lesser<size_t>(mesh_.info.materials.name_of(triangle), materials_.size() - 1);
    Look look{
        .uv = blend(mesh_.texcoords, triangle, weights, [](Vec2 uv) { return Vec3{uv.x, uv.y, 0}; }),
        .normal = blend(mesh_.normals, triangle, weights, [](Vec3 normal) { return normalized(normal); }),
        .finish = finishes_[material],
        .images = images_[material]};
    const auto channels = [](const Rgba& colour) { return Vec3{colour.red, colour.green, colour.blue}; };
    const bool has_face_colour = !face_colours_.empty() && face_colours_[triangle] != Rgba();
    const Rgba flat =
        has_face_colour ? face_colours_[triangle] : materials_[material]->colour.value_or(Rgba());
    const std::optional<Vec3> painted = blend(mesh_.colours, triangle, weights, channels);
    look.colour = painted && min_component(*painted) < 1 - 1e-9 ? *painted : channels(flat);
    look.opacity = flat.alpha;
    return look;
  }

  // Of the materials that own a triangle.
  std::set<uint64_t> finishes() const { return shown(finishes_); }
  std::set<uint64_t> images() const { return shown(images_); }

 private:
  template <class Channel, class AsVector>
  static std::optional<Vec3> blend(const Channel& channel, size_t triangle, Vec3 weights,
                                   const AsVector& as_vector) {
    if (channel.empty() || channel.indices.empty() || !channel.indices[triangle].complete())
      return std::nullopt;
    const auto [a, b, c] = channel.indices[triangle];
    const Vec3 value =
        Axes{as_vector(channel.values[a]), as_vector(channel.values[b]), as_vector(channel.values[c])}
            .combined(weights);
    return only_if(is_finite(value), value);
  }

  std::set<uint64_t> shown(std::span<const uint64_t> by_material) const {
    std::set<uint64_t> values;
    for (const Labels::Run& run : mesh_.info.materials.runs())
      values.insert(by_material[lesser<size_t>(run.name, by_material.size() - 1)]);
    return values;
  }

  const HostMesh& mesh_;
  std::vector<const Material*> materials_;
  std::vector<Rgba> face_colours_;
  std::vector<uint64_t> finishes_;
  std::vector<uint64_t> images_;
};

// A bit for each kind.
using KindBits = uint32_t;

constexpr KindBits bit_if(bool differs, DifferenceKind kind) {
  return differs ? 1U << static_cast<int>(kind) : 0;
}

KindBits differences_of(const Look& one, const Look& other, const LookTolerance& tolerance) {
  using enum DifferenceKind;
  const bool uvs_differ = one.uv && other.uv
                              ? length(*one.uv - *other.uv) > tolerance.uv + 1e-6 * length(*one.uv)
                              : one.uv.has_value() != other.uv.has_value();
  const auto direction = [](const Look& look) { return normalized(look.normal.value_or(Vec3{})); };
  const bool normals_differ =
      squared_length(direction(one) - direction(other)) > lesser(2 - 2 * tolerance.normal_cosine, 0.99);
  const double colour =
      greater(max_component(abs_components(one.colour - other.colour)), fabs(one.opacity - other.opacity));
  return bit_if(uvs_differ, kUvs) | bit_if(normals_differ, kNormals) |
         bit_if(colour > tolerance.colour || one.finish != other.finish, kMaterials) |
         bit_if(one.images != other.images, kTextures);
}

uint64_t hash_of_corners(const Facet& facet) {
  return hash_position(facet.a) + hash_position(facet.b) + hash_position(facet.c);
}

// Corner by corner. The triangles have the same corners, in any order.
KindBits differences_at_corners(const LookFinder& a, size_t own, const LookFinder& b, size_t other) {
  static constexpr std::array<Vec3, 3> kCorners{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const Facet facet = a.facet(own);
  const Facet partner = b.facet(other);
  KindBits bits = 0;
  for (uint32_t side = 0; side < 3; ++side) {
    uint32_t same = 0;
    while (same < 2 && partner.corner(same) != facet.corner(side)) ++same;
    bits |= differences_of(a.at(own, kCorners.at(side)), b.at(other, kCorners.at(same)), {});
  }
  return bits;
}

// Where several triangles lie on each other, it is enough that one agrees.
KindBits differences_of_same_triangles(const LookFinder& a, const LookFinder& b, size_t count,
                                       Workers& workers) {
  constexpr size_t kMaxCopies = 16;
  std::vector<std::pair<uint64_t, size_t>> by_corners;  // Most meshes keep their order, and never need it.
  std::once_flag is_sorted;
  std::atomic<KindBits> found = 0;
  const auto compare = [&](size_t own) {
    if (!a.facet(own).has_area()) return;
    const uint64_t hash = hash_of_corners(a.facet(own));
    KindBits bits = hash == hash_of_corners(b.facet(own)) ? differences_at_corners(a, own, b, own) : ~0U;
    if ((bits & ~found) == 0) return;
    std::call_once(is_sorted, [&] {
      by_corners.resize(count);
      for (size_t other = 0; other < count; ++other)
        by_corners[other] = {hash_of_corners(b.facet(other)), other};
      std::ranges::sort(by_corners);
    });
    const auto copies = std::ranges::equal_range(by_corners, hash, {}, &std::pair<uint64_t, size_t>::first);
    if (copies.empty() || copies.size() > kMaxCopies) return;
    for (const auto& [same, other] : copies) bits &= differences_at_corners(a, own, b, other);
    found |= bits;
  };
  workers.run_ranges(count, 8192, [&](size_t begin, size_t end) {
    for (size_t own = begin; own < end; ++own) compare(own);
  });
  return found;
}

// Near a seam the closest point may lie on its other side, so a small share of the area may differ.
KindBits differences_at_closest_points(const LookFinder& a, size_t count, const LookFinder& b,
                                       const HostMesh& mesh_b, double distance, Workers& workers) {
  constexpr size_t kMaxSamples = 20'000;
  constexpr size_t kMaxTries = 64;
  constexpr double kToleratedShare = 0.05;
  cpu::Executor executor(workers);
  Surface<cpu::Executor> surface(executor, view_of(mesh_b));
  const MeshBvh tree = surface.mesh_bvh();
  std::array<double, kDifferenceKindNames.size()> differing{};
  double total = 0;
  for (size_t own = 0; own < count; own += divide_up(count, kMaxSamples)) {
    const Facet facet = a.facet(own);
    const auto is_alike = [&](uint32_t other) {
      return b.facet(other).has_area() && dot(facet.normal(), b.facet(other).normal()) >= 0.5;
    };
    const NearestTriangle nearest = tree.nearest_to(facet.center());
    // The other side of a thin wall may be the closer one.
    if (!facet.has_area() || !is_alike(nearest.triangle)) continue;
    const Look look = a.at(own, Vec3{1, 1, 1} / 3);
    const double density = length(a.at(own, {1, 0, 0}).uv.value_or(Vec3{}) - look.uv.value_or(Vec3{})) /
                           length(facet.a - facet.center());
    const double reach = greater(distance, nearest.distance) + kRoundingShare * sqrt(facet.area());
    KindBits bits = ~0U;
    size_t tries = 0;
    const auto compare_with = [&](uint32_t other) {
      const Vec3 point = PreparedTriangle(b.facet(other)).nearest_to(facet.center());
      if (other == nearest.triangle || (is_alike(other) && length(point - facet.center()) <= reach)) {
        bits &= differences_of(look, b.at(other, barycentrics_of(b.facet(other), point)),
                               {0.02 + 4 * distance * density, 0.5, 0.1});
      }
      return bits != 0 && ++tries < kMaxTries;
    };
    // Where several triangles lie on each other, it is enough that one agrees.
    if (compare_with(nearest.triangle))
      tree.for_each_overlapping(Box{facet.center(), facet.center()}.grown(reach), compare_with);
    total += facet.area();
    for (size_t kind = 0; kind < differing.size(); ++kind)
      differing.at(kind) += (bits >> kind & 1) * facet.area();
  }
  KindBits found = 0;
  for (size_t kind = 0; kind < differing.size(); ++kind)
    found |= differing.at(kind) > kToleratedShare * total ? 1U << kind : 0;
  return found;
}

// Writers replace the characters that would end a line or start a comment.
std::set<std::string> names_to_compare(const MeshInfo& info, bool is_one_format) {
  if (is_one_format) return given_names(info);
  std::set<std::string> names;
  for (std::string name : given_names({.objects = info.objects, .materials = info.materials})) {
    std::ranges::replace_if(
        name, [](char letter) { return std::isalnum(static_cast<uint8_t>(letter)) == 0; }, '_');
    names.insert(name);
  }
  return names;
}

bool animations_differ(const AssetFacts& a, const AssetFacts& b, bool is_one_format) {
  const auto counts = [](const AssetFacts& own) {
    return std::array{own.skins, own.joints, own.morph_targets, own.animations, own.motion_checksum};
  };
  const auto kinds = [](const AssetFacts& own) {
    return std::array{own.skins > 0, own.morph_targets > 0, own.animations > 0};
  };
  return is_one_format ? counts(a) != counts(b) : kinds(a) != kinds(b);
}

}  // namespace

std::vector<DifferenceKind> differing_attributes(const HostMesh& a, const HostMesh& b,
                                                 const AttributeComparison& how) {
  using enum DifferenceKind;
  const LookFinder first(a, how.is_one_format);
  const LookFinder second(b, how.is_one_format);
  KindBits found =
      bit_if(names_to_compare(a.info, how.is_one_format) != names_to_compare(b.info, how.is_one_format),
             kNames) |
      bit_if(animations_differ(a.info.asset.value_or(AssetFacts()), b.info.asset.value_or(AssetFacts()),
                               how.is_one_format),
             kAnimation);
  if (!a.triangles.empty() && !b.triangles.empty()) {
    found |= bit_if(first.finishes() != second.finishes(), kMaterials) |
             bit_if(first.images() != second.images(), kTextures) |
             bit_if(a.texcoords.empty() != b.texcoords.empty(), kUvs) |
             bit_if(a.normals.empty() != b.normals.empty(), kNormals);
    Workers workers(how.threads);
    if (how.has_same_triangles) {
      found |= differences_of_same_triangles(first, second, a.triangles.size(), workers);
    } else if (how.distance) {
      found |= differences_at_closest_points(first, a.triangles.size(), second, b, *how.distance, workers);
    }
  }
  std::vector<DifferenceKind> kinds = how.kinds;
  std::erase_if(kinds, [&](DifferenceKind kind) { return (found & bit_if(true, kind)) == 0; });
  return kinds;
}

}  // namespace meshgauge
