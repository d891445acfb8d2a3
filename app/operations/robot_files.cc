#include "app/operations/robot_files.h"

#include <fmt/format.h>

#include <filesystem>

#include "app/operations/split.h"
#include "io/extensions.h"
#include "io/text.h"

namespace meshgauge {

namespace {

// MuJoCo refuses an OBJ in which only some corners have a normal, or a texture coordinate.
void even_out_channels(HostMesh& mesh) {
  const auto is_partial = [](Triangle corners) {
    return corners.a == kNone || corners.b == kNone || corners.c == kNone;
  };
  if (std::ranges::any_of(mesh.normals.indices, is_partial)) mesh.normals = {};
  if (std::ranges::none_of(mesh.texcoords.indices, is_partial)) return;
  const auto spare = static_cast<uint32_t>(mesh.texcoords.values.size());
  mesh.texcoords.values.push_back({0, 0});
  std::ranges::replace_if(mesh.texcoords.indices, is_partial, Triangle{spare, spare, spare});
}

}  // namespace

RobotFiles::File& RobotFiles::add(std::string_view title, std::string_view extension) {
  const std::string name = as_part_of_file_name(std::string(title));
  std::string stem = name;
  for (size_t number = 2; !stems_.insert(lower_case(stem)).second; ++number)
    stem = fmt::format("{}_{}", name, number);
  return files_.emplace_back(fmt::format("{}-{}.{}", without_extension(output_), stem, extension));
}

std::string RobotFiles::add_mesh(std::string_view title, HostMesh mesh, const Input* source) {
  even_out_channels(mesh);
  const bool has_looks = !mesh.info.materials.names().empty() || !mesh.texcoords.empty() ||
                         !mesh.normals.empty() || !mesh.colours.empty() || !mesh.face_colours.empty();
  File& file = add(title, has_looks || mesh.triangles.size() > kMostStlTriangles ? "obj" : "stl");
  merge_objects(mesh);
  file.mesh = std::move(mesh);
  file.source = source;
  return std::filesystem::path(file.path).filename();
}

std::string RobotFiles::add_bytes(std::string_view title, std::string_view extension, std::string bytes) {
  File& file = add(title, extension);
  file.bytes = std::move(bytes);
  return std::filesystem::path(file.path).filename();
}

std::vector<std::string> RobotFiles::paths() const {
  std::vector<std::string> all(files_.size());
  std::ranges::transform(files_, all.begin(), &File::path);
  return all;
}

std::vector<std::string> RobotFiles::write(OutputSet& set, unsigned threads, Warnings& warnings) {
  std::vector<std::string> written = paths();
  const Input none;
  for (File& file : files_) {
    if (!file.bytes.empty()) {
      OutputFile copy(file.path);
      copy.write(file.bytes);
      set.add(std::move(copy));
      continue;
    }
    MeshFile out(file.path,
                 {.writer = writer_for(extension_of(file.path)), .triangulates = true, .knows_of_unit = true},
                 threads);
    for (Warning& warning : out.write(std::move(file.mesh), file.source != nullptr ? *file.source : none)) {
      warning.message = fmt::format("{}: {}", quote(file.path), warning.message);
      warnings.add(std::move(warning));
    }
    out.stage_in(set);
    std::ranges::copy(out.side_paths(), std::back_inserter(written));
  }
  return written;
}

}  // namespace meshgauge
