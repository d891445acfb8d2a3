#include "io/formats/gltf/pose.h"

#include <fmt/format.h>

#include "io/scalar.h"
#include "io/scene/deformation.h"

namespace meshgauge::gltf {
namespace {

HostBuffer<Vec3> as_vectors(const std::vector<double>& numbers) {
  HostBuffer<Vec3> vectors(numbers.size() / 3);
  for (size_t index = 0; index < vectors.size(); ++index) vectors[index] = vector_from(&numbers[3 * index]);
  return vectors;
}

}  // namespace

bool is_deformable(const Json& primitive) {
  return !member(primitive, "targets").empty() || !attribute_of(primitive, "JOINTS_0").is_null() ||
         !attribute_of(primitive, "WEIGHTS_0").is_null();
}

HostBuffer<Vec3> morphed(Primitive& primitive, const Json& weights, const char* name) {
  HostBuffer<Vec3> values = as_vectors(primitive.attribute(name, 3));
  const Json& targets = member(primitive.description(), "targets");
  for (size_t target = 0; !values.empty() && target < std::min(targets.size(), weights.size()); ++target) {
    const auto weight = weights.at(target).get<double>();
    const Json& accessor = member(targets.at(target), name);
    if (weight == 0 || accessor.is_null()) continue;
    const std::vector<double> offsets = primitive.read_by_vertex(accessor, 3, "morph target");
    for (size_t index = 0; index < values.size(); ++index) {
      values[index] += vector_from(&offsets[3 * index]) * weight;
    }
  }
  return values;
}

std::vector<Transform> blend_joints(Primitive& primitive, const std::vector<Transform>& joints,
                                    Warnings& warnings) {
  std::vector<Transform> blends;
  std::vector<double> sums;
  for (int set = 0; !joints.empty(); ++set) {
    const std::vector<double>& numbers = primitive.attribute(fmt::format("JOINTS_{}", set), 4);
    const std::vector<double>& weights = primitive.attribute(fmt::format("WEIGHTS_{}", set), 4);
    if (numbers.empty() || weights.empty()) break;
    blends.resize(primitive.vertex_count(), scene::kZeroTransform);
    sums.resize(blends.size());
    for (size_t entry = 0; entry < numbers.size(); ++entry) {
      if (weights[entry] == 0) continue;
      const uint32_t number = as_index(numbers[entry], joints.size());
      if (number == kNone) {
        throw Error(ErrorCode::kBadIndex, "a vertex has a joint index that is out of range");
      }
      scene::add_share(blends[entry / 4], joints[number], weights[entry]);
      sums[entry / 4] += weights[entry];
    }
  }
  // Weights that don't add up to 1 would pull a vertex towards the origin, so viewers normalise them.
  for (size_t vertex = 0; vertex < blends.size(); ++vertex) {
    const Transform sum = std::exchange(blends[vertex], scene::kZeroTransform);
    if (sums[vertex] != 0) {
      scene::add_share(blends[vertex], sum, 1 / sums[vertex]);
    } else {
      blends[vertex] = joints[0];
      warnings.add(scene::unweighted_vertex_warning({}));
    }
  }
  return blends;
}

}  // namespace meshgauge::gltf
