// A glTF's primitives as a scene's geometries.
#pragma once

#include "io/formats/gltf/primitive.h"
#include "io/formats/gltf/scene_instances.h"
#include "io/read_options.h"
#include "io/scene/scene.h"

namespace meshgauge::gltf {

class GeometryReader {
 public:
  GeometryReader(SceneInstances& instances, const ReadOptions& options, scene::Scene& scene)
      : instances_(instances), options_(options), scene_(scene) {}

  // A primitive in its node's pose, which the scene keeps. Nodes share it unless their skins or morph weights
  // set them apart. Null if no instance shows it.
  const scene::Geometry* of(const Json& description, const ShownMesh& shown);

 private:
  scene::Geometry posed(Primitive& primitive, const ShownMesh& shown);

  SceneInstances& instances_;
  const ReadOptions& options_;
  scene::Scene& scene_;
  std::map<const Json*, Primitive> primitives_;  // Only those that another node may need to pose.
  std::map<const Json*, uint32_t> numbers_;
  std::map<std::pair<const Json*, const Json*>, const scene::Geometry*> shared_;  // By primitive and weights.
};

}  // namespace meshgauge::gltf
