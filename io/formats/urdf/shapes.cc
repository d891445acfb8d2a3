#include "io/formats/urdf/shapes.h"

#include <fmt/format.h>

#include "io/cpu_load.h"
#include "io/formats/urdf/primitives.h"
#include "io/scene/flatten.h"
#include "io/text.h"
#include "mesh/conventions.h"
#include "mesh/weld.h"

namespace meshgauge::urdf {
namespace {

// The end of a long path says the most.
std::string quoted_end_of(std::string_view path) {
  constexpr size_t kShown = 200;
  return "'" + printable(path.substr(path.size() - lesser(path.size(), kShown))) + "'";
}

std::string describe_absence(const Input& robot, std::string_view name, bool is_outside) {
  const bool is_in_package = !package_in(name).empty();
  if (is_outside && !is_in_package) return describe_outside(robot, "mesh", name);
  return fmt::format("mesh {} was not found{}", quoted_end_of(name),
                     is_outside ? "; --package NAME=DIR or --asset-root DIR says where its package is" : "");
}

// Exporters give the materials of each file the same names, so one that differs gets a number.
std::string declare(const std::string& name, const Material& material, MeshInfo& info) {
  for (size_t number = 1;; ++number) {
    const std::string free = number == 1 ? name : fmt::format("{}.{}", name, number);
    const auto [entry, is_new] = info.materials_by_name.try_emplace(free, material);
    if (is_new || entry->second == material) return free;
  }
}

}  // namespace

Shapes::Shapes(const Input& input, const Robot& robot, const ReadOptions& options, Workers& workers)
    : robot_(robot),
      options_(options),
      workers_(workers),
      side_files_(input, shared_),
      images_(input, options, shared_) {
  for (const xml::Element& element : robot.tree().elements()) {
    const std::string_view package = package_in(trimmed(element["filename"]));
    if (element.name == "mesh" && !package.empty()) packages_.insert(package);
  }
  for (const xml::Element& element : robot.tree().elements()) {
    // One that a link defines serves the others too.
    if (element.name == "material" && !element.children.empty())
      materials_.try_emplace(std::string(element["name"]), &element);
    // No output may replace a file that the robot names, whether or not it is read now.
    if (input.dependencies != nullptr && !element["filename"].empty()) locate(element["filename"]);
  }
}

std::optional<std::string> Shapes::locate(std::string_view name) {
  return side_files_.locate_in_package(trimmed(name), options_.robot.packages, packages_.size() <= 1);
}

const Shapes::MeshFile& Shapes::file_of(const xml::Element& mesh) {
  const std::string_view name = mesh["filename"];
  if (name.find("${") != std::string_view::npos || name.find("$(") != std::string_view::npos)
    throw needs_xacro(mesh.line);
  const std::optional<std::string> path = locate(name);
  if (!path || !side_files_.exists(*path))
    throw Error(ErrorCode::kUnreadable, describe_absence(side_files_.mesh(), name, !path), mesh.line);
  const std::string identity = side_files_.identity_of(*path);
  if (const auto found = files_.find(identity); found != files_.end()) return found->second;
  MeshFile file;
  try {
    read_file(*path, file);
  } catch (const Error& error) {
    const std::string place = error.line() ? fmt::format(", line {}", *error.line()) : "";
    throw Error(error.code(), fmt::format("mesh {}{}: {}", quoted_end_of(name), place, error.what()),
                mesh.line);
  }
  return files_.emplace(identity, std::move(file)).first->second;
}

void Shapes::read_file(const std::string& path, MeshFile& file) {
  const Input& input = file.input = side_files_.open_mesh(path);
  const Format& format = *input.format;
  if (&format == &kUrdfFormat) throw Error(ErrorCode::kNotAMesh, "it is a URDF itself");
  cpu::Executor executor(workers_);
  Timeline unused;
  HostMesh& mesh = file.geometry.mesh = cpu::read_mesh(executor, input, options_, unused);
  input.source.close_between_reads();
  if (&format == &kStlFormat) mesh.normals = {};
  if (options_.keep_colours && format.read_colours != nullptr) {
    FileColours colours = format.read_colours(input, workers_);
    mesh.colours = {std::move(colours.of_vertices)};
    mesh.face_colours = {std::move(colours.of_faces)};
  }
  if (format.welds_by_default || mesh.info.is_soup) {
    index_vertex_channels(executor, mesh);
    weld(executor, mesh);
  }
  // ROS ignores the up axis that a COLLADA file states, and robots rely on that.
  if (&format == &kGltfFormat) UpAxisTurn{UpAxis::kY, UpAxis::kZ}.apply(mesh);
  if (const double unit = mesh.info.unit.value_or(1); unit != 1) multiply_positions(mesh, unit);
  mesh.info.unit = 1;
  mesh.info.warnings.merge(input.warnings);
  for (Warning warning : mesh.info.warnings.sorted()) {
    warning.message = fmt::format("mesh {}: {}", quoted_end_of(path), warning.message);
    warning.line.reset();
    shared_.warnings.add(std::move(warning));
  }
  std::ranges::copy(mesh.info.side_files, std::back_inserter(shared_.side_files));
  shared_.outside_textures.insert(mesh.info.outside_textures.begin(), mesh.info.outside_textures.end());
  shared_.unread.insert(mesh.info.unread.begin(), mesh.info.unread.end());
}

std::shared_ptr<const Image> Shapes::image_of(const xml::Element& texture) {
  const std::string_view name = texture["filename"];
  if (name.empty()) return nullptr;
  if (!package_in(name).empty()) {
    if (const std::optional<std::string> path = locate(name); path && side_files_.exists(*path))
      return images_.at(name, *path);
  }
  return images_.named(name);
}

scene::Node Shapes::node_of(const xml::Element& shape) {
  const xml::Element& geometry = shape.child("geometry");
  if (geometry.children.empty()) return {};
  const xml::Element& kind = *geometry.children.front();
  const auto placed = [&](const scene::Geometry& own, Vec3 scale) {
    return scene::Node{
        .transform = origin_of(shape) * scene::scaling(scale), .geometries = {&own}, .line = shape.line};
  };
  if (kind.name == "mesh") {
    const bool is_uniform = trimmed(kind["scale"]).find_first_of(" \t") == std::string_view::npos;
    const Vec3 ones{1, 1, 1};
    return placed(file_of(kind).geometry,
                  is_uniform ? ones * numbers_in(kind, "scale", {1})[0] : vector_in(kind, "scale", ones));
  }
  const auto primitive = [&](double proportion, const auto& make) -> const scene::Geometry& {
    const auto [entry, is_new] = primitives_.try_emplace({kind.name, proportion});
    if (is_new) entry->second = make();
    return entry->second;
  };
  const auto size = [&](std::string_view name) {
    if (kind[name].empty())
      throw Error(ErrorCode::kShortLine, fmt::format("the <{}> has no {}", kind.name, name), kind.line);
    return name == "size" ? vector_in(kind, name, {}) : Vec3{1, 1, 1} * numbers_in(kind, name, {0})[0];
  };
  if (kind.name == "box") return placed(primitive(0, unit_box), size("size"));
  if (kind.name == "cylinder")
    return placed(primitive(0, unit_cylinder), {size("radius").x, size("radius").y, size("length").z});
  if (kind.name != "sphere" && kind.name != "capsule") {
    throw Error(ErrorCode::kUnsupported, "a shape of the kind " + quote(kind.name) + " is not read",
                kind.line);
  }
  const Vec3 radii = size("radius");
  const double length = kind.name == "capsule" && radii.x != 0 ? fabs(size("length").z / radii.x) : 0;
  return placed(primitive(length, [&] { return capsule(length); }), radii);
}

std::string Shapes::material_of(const xml::Element& shape, MeshInfo& info) {
  const xml::Element* element = &shape.child("material");
  if (!element->exists()) return "";
  const std::string_view name = (*element)["name"];
  if (const auto found = materials_.find(name); element->children.empty() && found != materials_.end())
    element = found->second;
  Material material;
  if (!element->child("color")["rgba"].empty()) {
    const std::vector<double> levels = numbers_in(element->child("color"), "rgba", {1, 1, 1, 1});
    material.colour = Rgba::from_levels({levels[0], levels[1], levels[2]}, levels[3]);
  }
  if (const auto image = options_.reads_asset() ? image_of(element->child("texture")) : nullptr)
    material.maps.push_back({MapKind::kBaseColour, image});
  return declare(name.empty() ? "material" : scene::as_label(name), material, info);
}

// As in RViz, a mesh's own materials come before that of its <visual>.
void Shapes::bind_materials(const xml::Element& shape, scene::Node& node, MeshInfo& info) {
  const MeshInfo& own = node.geometries[0]->mesh.info;
  const std::string of_shape = material_of(shape, info);
  node.materials[""] = of_shape;
  for (const std::string& name : own.materials.names())
    node.materials[name] = declare(name, own.material_named(name), info);
}

void Shapes::add_link(const Link& link, const Transform& pose, GeometryKind kind, scene::Scene& scene) {
  const size_t parent = scene.add_child(0, {.object = scene::as_label(link.name), .transform = pose});
  for (const xml::Element& shape : link.shapes(kind)) {
    const xml::Element& mesh = shape.child("geometry").child("mesh");
    try {
      if (mesh.exists()) file_of(mesh);
    } catch (const Error& error) {
      if (!options_.robot.tolerates_missing || error.what() == std::string_view(needs_xacro({}).what()))
        throw;
      faults_[{&link, kind}].emplace_back(error.what());
      shared_.warnings.add({"missing_mesh", error.what(), error.line()});
      continue;
    }
    scene::Node node = node_of(shape);
    if (node.geometries.empty() || scene::has_vanished(node.transform)) continue;
    bind_materials(shape, node, scene.info);
    scene.add_child(parent, std::move(node));
  }
}

HostMesh Shapes::flatten(scene::Scene scene) const {
  scene.info.unit = 1;
  scene.info.warnings = shared_.warnings;
  if (std::ranges::all_of(scene.nodes, [](const scene::Node& node) { return node.geometries.empty(); }))
    return {.info = std::move(scene.info)};
  return scene::flatten(std::move(scene));
}

HostMesh Shapes::whole_robot(GeometryKind kind) {
  scene::Scene scene;
  const std::optional<std::string>& only = options_.robot.link;
  if (only) add_link(robot_.link_named(*only), {}, kind, scene);
  for (const Link& link : robot_.links()) {
    if (!only) add_link(link, link.pose, kind, scene);
  }
  if (options_.reads_asset()) {
    AssetFacts& asset = scene.start_counting();
    asset.nodes = robot_.links().size();
    for (const Link& link : robot_.links()) asset.node_names.insert(link.name);
  }
  scene.info.side_files = shared_.side_files;
  scene.info.needed_folder = shared_.needed_folder;
  scene.info.outside_textures = shared_.outside_textures;
  scene.info.unread = shared_.unread;
  if (options_.keep_colours) scene.info.unread.insert("joints and inertials");
  return flatten(std::move(scene));
}

HostMesh Shapes::link_alone(const Link& link, GeometryKind kind) {
  scene::Scene scene;
  add_link(link, {}, kind, scene);
  return flatten(std::move(scene));
}

}  // namespace meshgauge::urdf
