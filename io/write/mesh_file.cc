#include "io/write/mesh_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>

#include "io/formats/gltf/repack.h"
#include "io/formats/obj/mtl_writer.h"
#include "io/side_files.h"
#include "io/text.h"
#include "io/wording.h"
#include "io/write/original.h"
#include "mesh/surface_box.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

// Those that say how something was kept apply whenever a writer names them.
std::vector<std::string> words_for(Contents lost, Contents present) {
  lost &= present | ~(content::kUvSeams - 1);
  std::vector<std::string> words;
  for (; lost != 0; lost &= lost - 1) words.emplace_back(content::kWords.at(trailing_zeros(lost)));
  return words;
}

void note_rich_materials(const MeshInfo& info, const Format* format, std::vector<std::string>& losses) {
  const auto has_more = [&](const Material* material) {
    return (material->more != 0 && (format != &kObjFormat || material->mtl_lines.empty())) ||
           (material->is_unlit && format != &kGltfFormat);
  };
  if (std::ranges::any_of(info.shown_materials(), has_more)) {
    losses.emplace_back("materials' other properties");
  }
}

// A PLY names its textures in comments, from its own folder.
void rename_textures(std::vector<std::string>& remarks, const Input& input, const fs::path& output) {
  const fs::path source = fs::absolute(input.path).parent_path();
  const fs::path folder = fs::absolute(output).parent_path();
  if (input.archive || source == folder) return;
  for (std::string& remark : remarks) {
    if (const std::optional<std::string> name = texture_in_ply_remark(remark))
      remark = "comment TextureFile " + texture_from(folder, source, *name);
  }
}

// Other formats have textures only through materials.
void turn_texture_into_material(HostMesh& mesh) {
  auto entry = mesh.info.materials_by_name.extract("");
  if (entry.empty()) return;
  entry.key() = "material_0";
  mesh.info.materials = {};
  mesh.info.materials.begin(entry.key(), 0);
  mesh.info.materials.end(mesh.triangles.size());
  mesh.info.materials_by_name.insert(std::move(entry));
}

// What only some formats' materials have. The writers of those say what they can't hold of it.
Contents lacked_by(const Format* format) {
  if (format == &kGltfFormat) return 0;
  return content::kSidedness | (format == &kObjFormat ? 0 : content::kPbrFactors | content::kTextures);
}

bool holds_just(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && Source::open_regular(path).peek(0, bytes.size() + 1) == bytes;
}

bool collapses_an_edge(const HostMesh& mesh) {
  return std::ranges::any_of(mesh.triangles, [&](Triangle triangle) {
    const Facet facet = facet_of(view_of(mesh), triangle);
    const auto collapses = [](Vec3 from, Vec3 to) { return from != to && as_floats(from) == as_floats(to); };
    return collapses(facet.a, facet.b) || collapses(facet.b, facet.c) || collapses(facet.c, facet.a);
  });
}

}  // namespace

std::optional<Warning> judge_rounding(const HostMesh& mesh) {
  constexpr double kShareThatMatters = 1e-5;
  const Box box = surface_box_of(mesh);
  double farthest = 0;
  for (const Vec3 position : mesh.positions) {
    if (max_component(abs_components(position)) > FLT_MAX) {
      throw Error(ErrorCode::kLimit,
                  "a coordinate is over the limit of the output's single precision, 3.4e38");
    }
    if (!box.overlaps({position, position})) continue;  // It is no part of the surface.
    farthest = greater(farthest, squared_length(rounded_to_floats(position) - position));
  }
  farthest = sqrt(farthest);
  const bool is_far = farthest > kShareThatMatters * box.diagonal();
  if (farthest == 0 || (!is_far && !collapses_an_edge(mesh))) return std::nullopt;
  return Warning{
      "precision_lost",
      fmt::format("the output's single precision moves vertices by up to {}, {}; OBJ, PLY, OFF, 3MF "
                  "and text STL keep every digit",
                  rounded_text(farthest),
                  is_far ? rounded_text(100 * farthest / box.diagonal()) + "% of the mesh's size"
                         : "which makes some of them one")};
}

std::vector<Warning> MeshFile::write(HostMesh mesh, const Input& input, Contents gone) {
  const MeshWriter& writer = *options_.writer;
  if (mesh.positions.empty() || (mesh.triangles.empty() && !writer.holds_clouds)) {
    throw Error(
        ErrorCode::kEmpty,
        fmt::format("the mesh has no triangles, so there is nothing to write as {}", writer.format->title));
  }
  if (options_.is_as_read && options_.can_keep_scene(input, mesh.info)) return repack(input, mesh.info);
  if (writer.format->defines_up)
    turn_ = UpAxisTurn::between(defined_up(mesh.info, options_.up), writer.format->up);
  if (turn_) turn_->apply(mesh);
  const Vec3 origin = writer.origin_for(mesh);
  move_positions(mesh, origin * -1);
  std::vector<Warning> warnings;
  if (const auto rounding = options_.rounds_to_floats() ? judge_rounding(mesh) : std::nullopt) {
    warnings.push_back(*rounding);
  }
  if (input.format != writer.format) turn_texture_into_material(mesh);
  if (writer.format == &kObjFormat) turn_face_colours_into_materials(mesh);
  const OutgoingMesh outgoing(mesh, options_.triangulates ? Faces::kTriangles : writer.faces);
  std::vector<std::string> unread = unread_content(input, mesh.info);
  WriteOptions options{.as_text = options_.as_text, .origin = origin};
  if (input.format == writer.format) {
    options.remarks = remarks_of(input, options_.replaces_input);
    if (input.format == &kPlyFormat) rename_textures(options.remarks, input, path_);
  } else if (input.format == &kPlyFormat && mesh.texcoords.empty() && !textures_of_ply(input).empty()) {
    unread.emplace_back("textures");
  }
  Contents lost = gone | lacked_by(writer.format);
  if (!mesh.info.instances.empty() && writer.format != &kGltfFormat && writer.format != &kThreeMfFormat)
    lost |= content::kInstances;
  if (writer.format == &kObjFormat) {
    options.material_libraries = provide_materials(outgoing, input, unread, lost);
  } else {
    note_rich_materials(mesh.info, writer.format, unread);
  }

  lost |= writer.write(outgoing, options, out_);
  if (writer.faces == Faces::kTriangles && !options_.triangulates) lost |= content::kPolygons;
  if (options_.knows_of_unit) lost &= ~content::kUnit;
  std::vector<std::string> losses = words_for(lost, outgoing.contents() | gone);
  losses.insert(losses.end(), unread.begin(), unread.end());
  if (options_.replaces_input) {
    std::ranges::copy(irreplaceable_content(input, mesh.info), std::back_inserter(losses));
    if (input.format != writer.format) losses.push_back("its format, " + std::string(input.format->name));
    if (!warnings.empty()) losses.emplace_back("its precision");
    refuse_to_replace(input, losses);
  }
  if (!losses.empty()) {
    warnings.insert(warnings.begin(), {"dropped", fmt::format("the output lacks {}", fmt::join(losses, "; ")),
                                       std::nullopt, losses.size()});
  }
  std::ranges::copy(warnings_about_input(mesh.info, input), std::back_inserter(warnings));
  return warnings;
}

std::vector<Warning> MeshFile::warnings_about_input(const MeshInfo& info, const Input& input) const {
  std::vector<Warning> warnings;
  // In the input's own place, its materials stay as they are.
  if (!info.outside_textures.empty() && !options_.replaces_input) {
    warnings.push_back({"side_file_outside",
                        describe_outside(input, "texture", *info.outside_textures.begin()), std::nullopt,
                        info.outside_textures.size()});
  }
  // A caller's own arrays have no input, and no option for their unit.
  if (options_.writer->format == &kGltfFormat && !info.unit && input.format != nullptr) {
    warnings.push_back({"unit_assumed",
                        "a GLB is in metres, and the input has no unit, so its numbers were taken as metres; "
                        "--unit or --default-unit says what they mean"});
  }
  return warnings;
}

std::vector<std::string> MeshFile::provide_materials(const OutgoingMesh& mesh, const Input& input,
                                                     std::vector<std::string>& losses, Contents& lost) {
  const fs::path folder = fs::absolute(path_).parent_path();
  const std::vector<std::string> none;
  const std::vector<std::string>& libraries = input.format == &kObjFormat ? mesh.info.side_files : none;
  const auto is_in_the_way = [&](const std::string& library) {
    std::error_code ignored;
    return fs::equivalent(library, fs::path(path_).replace_extension("mtl"), ignored);
  };
  // The input's own libraries stay as they are, and serve the output too.
  if (options_.replaces_input || std::ranges::any_of(libraries, is_in_the_way)) {
    std::vector<std::string> names;
    names.reserve(libraries.size());
    for (const std::string& library : libraries) {
      names.push_back(as_line_of_text(
          fs::absolute(library).lexically_normal().lexically_proximate(folder.lexically_normal()).string()));
    }
    return names;
  }
  note_rich_materials(mesh.info, &kObjFormat, losses);
  const fs::path source = input.archive || input.format == nullptr
                              ? folder
                              : fs::absolute(libraries.empty() ? input.path : libraries[0]).parent_path();
  const MaterialLibrary library = material_library_for(mesh, source, path_);
  if (library.text.empty()) return {};
  lost |= library.lost;
  for (const auto& [name, image] : library.unpacked) {
    const fs::path path = fs::path(path_).replace_filename(name);
    if (holds_just(path, image->bytes)) {
      side_paths_.push_back(
          path);  // Writing it again would make the other meshes that use it seem out of date.
    } else {
      add_side_file(path, image->bytes);
    }
  }
  const fs::path path = mtl_path_for(path_, library.text);
  add_side_file(path, library.text);
  return {path.filename()};
}

void MeshFile::add_side_file(const std::string& path, std::string_view bytes) {
  side_files_.emplace_back(side_paths_.emplace_back(path)).write(bytes);
}

std::vector<Warning> MeshFile::repack(const Input& input, const MeshInfo& info) {
  std::vector<Warning> warnings = warnings_about_input(info, input);
  if (repack_as_glb(input, options_.edits, out_))
    warnings.insert(warnings.begin(), {"dropped", "the output lacks textures that could not be read"});
  return warnings;
}

// The OBJ comes last, so that it never names a library that isn't there.
void MeshFile::stage_in(OutputSet& set) {
  for (OutputFile& file : side_files_) set.add(std::move(file));
  set.add(std::move(out_.file));
}

void MeshFile::commit() {
  OutputSet set;
  stage_in(set);
  set.commit();
}

}  // namespace meshgauge
