// The meshes and primitives of a robot's links, each read once.
#pragma once

#include "io/formats/urdf/robot.h"
#include "io/images/image_library.h"
#include "io/scene/scene.h"

namespace meshgauge::urdf {

class Shapes {
 public:
  // All four must outlive it.
  Shapes(const Input& input, const Robot& robot, const ReadOptions& options, Workers& workers);

  struct MeshFile {
    scene::Geometry geometry;  // In metres and the link's axes, and welded if its format would be.
    Input input;
  };

  // Throws if it can't be read.
  const MeshFile& file_of(const xml::Element& mesh);

  // Null unless it is there.
  std::shared_ptr<const Image> image_of(const xml::Element& texture);

  // In both, polygons are still fans, and the mesh is empty if there is no shape.
  HostMesh whole_robot(GeometryKind kind);
  HostMesh link_alone(const Link& link, GeometryKind kind);  // In its own frame.

  // Where missing meshes are tolerated: why each of the link's couldn't be read, so far.
  const std::vector<std::string>& faults_of(const Link& link, GeometryKind kind) {
    return faults_[{&link, kind}];
  }

  const Warnings& warnings() const { return shared_.warnings; }

 private:
  std::optional<std::string> locate(std::string_view name);
  void read_file(const std::string& path, MeshFile& file);
  scene::Node node_of(const xml::Element& shape);
  void bind_materials(const xml::Element& shape, scene::Node& node, MeshInfo& info);
  std::string material_of(const xml::Element& shape, MeshInfo& info);
  void add_link(const Link& link, const Transform& pose, GeometryKind kind, scene::Scene& scene);
  HostMesh flatten(scene::Scene scene) const;

  const Robot& robot_;
  const ReadOptions& options_;
  Workers& workers_;
  MeshInfo shared_;                      // The warnings and side files of all that was read.
  std::set<std::string_view> packages_;  // That its meshes are in.
  SideFiles side_files_;
  ImageLibrary images_;
  std::map<std::string, const xml::Element*, std::less<>> materials_;
  std::map<std::string, MeshFile> files_;
  std::map<std::pair<std::string, double>, scene::Geometry> primitives_;
  std::map<std::pair<const Link*, GeometryKind>, std::vector<std::string>> faults_;
};

}  // namespace meshgauge::urdf
