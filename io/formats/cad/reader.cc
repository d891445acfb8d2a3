// STEP and IGES, as the companion program tessellates them.
#include <fmt/format.h>

#include "io/formats/cad/companion.h"
#include "io/hex_colour.h"
#include "io/other_formats.h"
#include "io/scene/flatten.h"
#include "io/text.h"

namespace meshgauge {
namespace cad {
namespace {

// The slot of the faces that take their instance's colour.
constexpr const char* kInherited = "inherited";

template <class T>
HostBuffer<T> array_in(const nlohmann::json& bytes) {
  const auto& binary = bytes.get_binary();
  HostBuffer<T> values(binary.size() / sizeof(T));
  std::copy_n(binary.data(), values.size() * sizeof(T), reinterpret_cast<uint8_t*>(values.data()));
  return values;
}

void declare_colour(const Colour& colour, const ReadOptions& options, MeshInfo& info) {
  if (!colour.empty() && options.reads_asset())
    info.materials_by_name[colour].colour = read_hex_colour(colour);
}

void add_part(const Part& part, const ReadOptions& options, scene::Scene& scene) {
  scene::Geometry& geometry = scene.geometries.emplace_back();
  HostMesh& mesh = geometry.mesh;
  mesh.positions = array_in<Vec3>(part.positions);
  mesh.triangles = array_in<Triangle>(part.triangles);
  mesh.info.faces = mesh.triangles.size();
  for (const auto& [first_triangle, colour] : part.colours) {
    mesh.info.materials.begin(colour.empty() ? kInherited : colour, first_triangle);
    declare_colour(colour, options, scene.info);
  }
  geometry.finish();
  geometry.drop_unused_vertices();
}

void add_instance(const Instance& instance, const ReadOptions& options, scene::Scene& scene) {
  const auto column = [&](size_t first) {
    return Vec3{instance.placement.at(first), instance.placement.at(first + 1),
                instance.placement.at(first + 2)};
  };
  declare_colour(instance.colour, options, scene.info);
  scene.add_child(0, {.object = scene::as_label(instance.name),
                      .group = scene::as_label(instance.assembly),
                      .transform = {column(0), column(3), column(6), column(9)},
                      .geometries = {&scene.geometries.at(instance.part)},
                      .materials = {{kInherited, instance.colour}}});
}

Warning warning_of(std::span<const std::string> missing_faces) {
  constexpr size_t kNamed = 3;
  std::string names;
  for (const std::string& face : missing_faces.first(lesser(missing_faces.size(), kNamed)))
    names += (names.empty() ? "" : "; ") + printable(face);
  return {.code = "missing_faces",
          .message = fmt::format("OpenCASCADE left a gap at {}{}", names,
                                 missing_faces.size() > kNamed ? "; and more" : ""),
          .count = missing_faces.size()};
}

Error refusal_in(const Reply& reply) {
  for (const ErrorCode code :
       {ErrorCode::kEmpty, ErrorCode::kUnsupported, ErrorCode::kTruncated, ErrorCode::kLimit}) {
    if (name_of(code) == reply.error_code) return {code, printable(reply.error)};
  }
  return {ErrorCode::kCorrupt, printable(reply.error)};
}

bool is_available() { return !companion_path().empty(); }

HostMesh read(const Input& input, const ReadOptions& options, Workers& workers) {
  if (!is_available()) throw other_format_named(input.format->title).refusal();
  const Reply reply = ask_companion({.is_iges = input.format == &kIgesFormat,
                                     .tolerance = options.tessellation.value,
                                     .is_percentage = options.tessellation.is_percentage,
                                     .threads = workers.size()},
                                    input.source);
  if (!reply.error_code.empty()) throw refusal_in(reply);
  scene::Scene scene;
  scene.info.unit = reply.unit;
  scene.has_hidden_parts = reply.has_hidden_parts;
  if (!reply.missing_faces.empty()) scene.info.warnings.add(warning_of(reply.missing_faces));
  if (options.reads_asset()) scene.start_counting().nodes = reply.instances.size();
  for (const Part& part : reply.parts) add_part(part, options, scene);
  for (const Instance& instance : reply.instances) add_instance(instance, options, scene);
  return scene::flatten(std::move(scene));
}

bool is_step(std::string_view head) { return other_format_of_content(head) == &other_format_named("STEP"); }
bool is_iges(std::string_view head) { return other_format_of_content(head) == &other_format_named("IGES"); }

}  // namespace
}  // namespace cad

constexpr Format kStepFormat{.name = "step",
                             .title = "STEP",
                             .extensions = ".step .stp .stpz .p21 ",
                             .saved_as = "3mf",
                             .states_unit = true,
                             .is_slow_to_read = true,
                             .is_available = cad::is_available,
                             .recognises = cad::is_step,
                             .read = cad::read};

constexpr Format kIgesFormat{.name = "iges",
                             .title = "IGES",
                             .extensions = ".iges .igs ",
                             .saved_as = "3mf",
                             .states_unit = true,
                             .is_slow_to_read = true,
                             .is_available = cad::is_available,
                             .recognises = cad::is_iges,
                             .read = cad::read};

}  // namespace meshgauge
