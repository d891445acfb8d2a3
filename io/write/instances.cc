#include "io/write/instances.h"

#include "core/geometry/floats.h"
#include "core/geometry/hash.h"
#include "io/scene/scene.h"
#include "mesh/surface_box.h"

namespace meshgauge {
namespace {

class InstanceMatcher {
 public:
  InstanceMatcher(const OutgoingMesh& mesh, bool has_floats)
      : mesh_(mesh), has_floats_(has_floats), is_shared_(mesh.mesh.positions.size()) {
    const Box box = surface_box_of(mesh.mesh);
    tolerance_ = (has_floats ? 2e-7 : 1e-13) * greater(length(box.min), length(box.max));
    std::vector<uint32_t> owners(is_shared_.size(), kNone);
    for (uint32_t instance = 0; instance < mesh.info.instances.size(); ++instance) {
      for (uint32_t corner = first_corner(instance); corner < first_corner(instance + 1); ++corner) {
        const uint32_t earlier = std::exchange(owners[mesh.vertex_at(corner)], instance);
        if (earlier != kNone && earlier != instance) is_shared_[mesh.vertex_at(corner)] = true;
      }
    }
  }

  uint32_t first_corner(size_t instance) const {
    const std::vector<InstanceStart>& starts = mesh_.info.instances;
    return corner_of(instance < starts.size() ? starts[instance].first_triangle : mesh_.mesh.triangles.size(),
                     0);
  }

  // Of all that a transform leaves as it is.
  uint64_t hash_of_looks(uint32_t instance) const {
    uint64_t hash = mesh_.info.instances[instance].geometry;
    for (uint32_t corner = first_corner(instance); corner < first_corner(instance + 1); ++corner) {
      const Naming& naming = mesh_.run_of(corner / 3).naming;
      hash += mesh_.mesh.triangles[corner / 3].collapsed() ? 1 : 0;
      hash = hash_in_order(hash, uint64_t{naming.group} << 32 | naming.material,
                           bits_as<uint32_t>(mesh_.colour_at(corner).levels()));
      for (const auto* set : {&mesh_.mesh.texcoords, mesh_.mesh.more_texcoords.data()}) {
        const uint32_t index = set->indices.empty() ? kNone : set->indices[corner / 3][corner % 3];
        if (index != kNone) {
          hash = hash_in_order(hash, bits_as<uint64_t>(set->values[index].x),
                               bits_as<uint64_t>(set->values[index].y));
        }
      }
    }
    return hash;
  }

  std::optional<Transform> fit(uint32_t original, uint32_t copy) const {
    const uint32_t from = first_corner(original);
    const uint32_t to = first_corner(copy);
    const uint32_t count = first_corner(original + 1) - from;
    const auto [places, is_flat] = spanning_corners(from, count);
    const std::optional<Transform> undo = scene::inverse_of(frame_at(from, places, is_flat));
    if (!undo || count != first_corner(copy + 1) - to) return std::nullopt;
    const Transform transform = frame_at(to, places, is_flat) * *undo;
    if (!is_rotation_and_scale(transform)) return std::nullopt;
    for (uint32_t place = 0; place < count; ++place) {
      if (!maps_corner(transform, from + place, to + place)) return std::nullopt;
    }
    return transform;
  }

 private:
  using Places = std::array<uint32_t, 4>;

  Vec3 position_at(uint32_t corner) const { return mesh_.mesh.positions[mesh_.vertex_at(corner)]; }

  // Each is the farthest from the point, line or plane of those before it. The flag says that the last is no
  // use.
  std::pair<Places, bool> spanning_corners(uint32_t first, uint32_t count) const {
    Places places{};
    std::array<Vec3, 3> directions{};
    std::array<double, 3> reaches{};
    for (size_t step = 0; step < 3; ++step) {
      for (uint32_t place = 0; place < count; ++place) {
        Vec3 offset = position_at(first + place) - position_at(first);
        for (size_t earlier = 0; earlier < step; ++earlier)
          offset = offset - directions.at(earlier) * dot(offset, directions.at(earlier));
        if (length(offset) <= reaches.at(step)) continue;
        std::tie(places.at(step + 1), directions.at(step), reaches.at(step)) =
            std::tuple(place, normalized(offset), length(offset));
      }
    }
    return {places, reaches[2] < 1e-3 * reaches[0]};
  }

  Transform frame_at(uint32_t first, const Places& places, bool is_flat) const {
    const auto offset = [&](size_t number) {
      return position_at(first + places.at(number)) - position_at(first);
    };
    return {offset(1), offset(2),
            is_flat ? normalized(cross(offset(1), offset(2))) * length(offset(1)) : offset(3),
            position_at(first)};
  }

  // glTF allows no shear, beyond what rounding leaves.
  static bool is_rotation_and_scale(const Transform& transform) {
    const Axes axes{normalized(transform.x), normalized(transform.y), normalized(transform.z)};
    return dot(cross(axes.x, axes.y), axes.z) > 1 - 1e-10;
  }

  bool maps_corner(const Transform& transform, uint32_t from, uint32_t to) const {
    const auto as_written = [&](uint32_t corner) {
      return has_floats_ ? rounded_to_floats(position_at(corner)) : position_at(corner);
    };
    const Vec3 placed = transform.point(as_written(from));
    // A vertex that joins two instances must still be one when the file is read.
    if (is_shared_[mesh_.vertex_at(to)] ? placed != as_written(to)
                                        : !(length(placed - position_at(to)) <= tolerance_))
      return false;
    if (mesh_.normal_at(from) == kNone || mesh_.normal_at(to) == kNone)
      return mesh_.normal_at(from) == mesh_.normal_at(to);
    const HostBuffer<Vec3>& normals = mesh_.mesh.normals.values;
    return length(normalized(transform.normal(normals[mesh_.normal_at(from)])) -
                  normalized(normals[mesh_.normal_at(to)])) < 1e-4;
  }

  const OutgoingMesh& mesh_;
  bool has_floats_;
  double tolerance_;
  std::vector<bool> is_shared_;  // By vertex.
};

}  // namespace

Instances::Instances(const OutgoingMesh& mesh) : loses_any_(!mesh.info.instances.empty()) {
  for (const NamedRun& run : mesh.runs()) runs_.push_back({run, kNone});
}

Instances::Instances(const OutgoingMesh& mesh, bool has_floats) : Instances(mesh) {
  const std::vector<InstanceStart>& starts = mesh.info.instances;
  if (starts.empty()) return;
  loses_any_ = false;
  // Mirrored or stretched copies need originals of their own. The limit keeps the work linear.
  constexpr size_t kMaxOriginals = 8;
  const InstanceMatcher matcher(mesh, has_floats);
  std::map<uint64_t, std::vector<uint32_t>> originals;
  std::vector<bool> is_repeated(starts.size());
  for (uint32_t instance = 0; instance < starts.size(); ++instance) {
    std::vector<uint32_t>& alike = originals[matcher.hash_of_looks(instance)];
    for (const uint32_t original : alike) {
      const std::optional<Transform> transform = matcher.fit(original, instance);
      if (!transform) continue;
      copies_.emplace(instance, Copy{original, *transform});
      is_repeated[instance] = is_repeated[original] = true;
      break;
    }
    if (is_repeated[instance]) continue;
    loses_any_ = loses_any_ || !alike.empty();
    if (alike.size() < kMaxOriginals) alike.push_back(instance);
  }

  runs_.clear();
  uint32_t instance = 0;
  for (NamedRun rest : mesh.runs()) {
    while (rest.first < rest.end) {
      while (matcher.first_corner(instance + 1) / 3 <= rest.first) ++instance;
      const size_t end = lesser<size_t>(rest.end, matcher.first_corner(instance + 1) / 3);
      runs_.push_back(
          {{rest.naming, std::exchange(rest.first, end), end}, is_repeated[instance] ? instance : kNone});
    }
  }
}

}  // namespace meshgauge
