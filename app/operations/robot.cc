#include "app/operations/robot.h"

#include <fmt/format.h>

#include <filesystem>

#include "app/backends/links.h"
#include "app/batch/outputs.h"
#include "app/batch/side_file_search.h"
#include "app/operations/robot_files.h"
#include "app/operations/simplify.h"
#include "app/operations/split.h"
#include "app/options/shape_options.h"
#include "core/cpu/executor.h"
#include "core/geometry/inertial.h"
#include "io/dependencies.h"
#include "io/extensions.h"
#include "io/formats/urdf/text_edits.h"
#include "io/text.h"
#include "io/wording.h"
#include "mesh/submesh.h"
#include "mesh/surface_box.h"
#include "mesh/triangulate.h"
#include "report/inspection/inertial.h"
#include "report/inspection/link_findings.h"

namespace meshgauge {
namespace {

using urdf::GeometryKind;

// A gram in a ball of a centimetre, for a link that moves but has neither shape nor mass.
constexpr double kTokenMass = 1e-3;
constexpr double kTokenMomentPerKilogram = 1e-5;

struct LinkWork {
  LinkReport report;
  GeometryKind source = GeometryKind::kVisual;  // That its inertial and collision shapes come from.
  HostMesh mesh;
  bool keeps_primitives = false;  // They are its convex parts already.
  std::optional<Collision> collision;
};

const xml::Element& mesh_in(const xml::Element& shape) { return shape.child("geometry").child("mesh"); }

// None if there are too many, or one is flat and so can't be a convex part.
std::vector<HostMesh> objects_of(const HostMesh& mesh) {
  constexpr size_t kMostObjects = 1024;
  const Labels& labels = mesh.info.objects.runs().size() > 1 ? mesh.info.objects : mesh.info.groups;
  const std::vector<Labels::Run>& runs = labels.runs();
  std::vector<HostMesh> objects;
  SubmeshMaker maker(mesh);
  for (size_t run = 0; run < runs.size() && runs.size() <= kMostObjects; ++run) {
    const auto end =
        static_cast<uint32_t>(run + 1 < runs.size() ? runs[run + 1].first_triangle : mesh.triangles.size());
    const auto triangles = std::views::iota(runs[run].first_triangle, end);
    objects.push_back(maker.make(std::vector<uint32_t>(triangles.begin(), triangles.end())));
    const std::optional<ConvexHull> hull = convex_hull_of(objects.back().positions);
    if (!hull || hull->is_flat) return {};
  }
  return objects;
}

class RobotWriter {
 public:
  RobotWriter(const Input& input, const LoadOptions& load, const RobotRequest& request,
              const std::string& output, const LinkWorkers& link_workers)
      : load_(load),
        request_(request),
        link_workers_(link_workers),
        workers_(link_workers.threads),
        reading_(load.reading_for(needs::kUvsAndNormals | needs::kColours)),
        robot_(input),
        shapes_(input, robot_, reading_, workers_),
        edits_(robot_.text()),
        files_(output) {}

  RobotResult write(const RobotOutput& output) {
    std::vector<LinkWork> links = read_links();
    workers_.run(links.size(), [&](size_t link, unsigned /*worker*/) { work_on(links[link]); });
    const std::vector<std::optional<Inertial>> inertials = choose_inertials(links);
    Json records = Json::array();
    double mass = 0;
    for (size_t link = 0; link < links.size(); ++link) {
      records.push_back(edit_link(robot_.links()[link], links[link], inertials[link]));
      mass += records.back()["mass"].get<double>();
    }
    edit_the_rest();
    warnings_.merge(shapes_.warnings());
    output.check(output.path);
    for (const std::string& path : files_.paths()) output.check(path);
    if (load_.strict) refuse_warnings(warnings_.sorted());
    std::error_code ignored;  // Writing will name the cause.
    std::filesystem::create_directories(std::filesystem::path(output.path).parent_path(), ignored);
    OutputFile urdf(output.path);
    OutputSet set;
    const std::vector<std::string> written = files_.write(set, link_workers_.threads, warnings_);
    if (load_.strict) refuse_warnings(warnings_.sorted());
    urdf.write(edits_.whole_text());
    set.add(std::move(urdf));
    set.commit();
    return {{{"mass", mass}, {"links", records}}, written, warnings_.sorted()};
  }

 private:
  std::vector<LinkWork> read_links() {
    std::vector<LinkWork> links;
    for (LinkReport& report : stated_links(robot_)) {
      const urdf::Link& link = robot_.links()[links.size()];
      LinkWork& work = links.emplace_back(std::move(report), load_.robot.geometry);
      if (link.shapes(work.source).empty())
        work.source = work.source == GeometryKind::kVisual ? GeometryKind::kCollision : GeometryKind::kVisual;
      HostMesh whole = triangles_of_link(shapes_, link, work.source);
      work.mesh = {std::move(whole.positions), std::move(whole.triangles)};
      work.mesh.info.faces = work.mesh.triangles.size();
      work.mesh.info.end_labels(work.mesh.triangles.size());
      if (request_.inertials == InertialChoice::kFaulty) {
        work.report.visual_box = surface_box_of(triangles_of_link(shapes_, link, GeometryKind::kVisual));
        work.report.collision_box =
            surface_box_of(triangles_of_link(shapes_, link, GeometryKind::kCollision));
      }
      auto own = link.shapes(work.source);
      work.keeps_primitives =
          request_.collision == CollisionShape::kParts &&
          std::ranges::none_of(own, [](const xml::Element& shape) { return mesh_in(shape).exists(); });
    }
    return links;
  }

  void work_on(LinkWork& link) const {
    if (surface_box_of(link.mesh).empty()) return;
    link_workers_.run(link.mesh.triangles.size(), [&](Backend& backend) {
      Timeline unused;
      const std::unique_ptr<SurfaceHandle> surface =
          backend.adopt(copy_of(link.mesh), kCollisionNeeds, unused);
      weigh_link(*surface, {.solid = {request_.limits.gap}, .density = request_.density}, link.report);
      if (!request_.collision || link.keeps_primitives) return;
      CollisionRequest request = request_.limits;
      request.shape = *request_.collision;
      link.collision = enclose_surface(*surface, request, unused);
    });
    link.mesh = {};
  }

  void warn(const char* code, const LinkReport& link, std::string_view text) {
    warnings_.add({code, fmt::format("link {} {}", quote(link.name), text)});
  }

  // Nothing for a link that keeps what it has.
  std::vector<std::optional<Inertial>> choose_inertials(std::span<const LinkWork> links) {
    std::vector<std::optional<Inertial>> chosen(links.size());
    std::vector<bool> carries(links.size());
    for (size_t number = 0; number < links.size(); ++number) {
      const LinkReport& link = links[number].report;
      const Inertial stated = link.stated.value_or(Inertial());
      const bool is_kept =
          request_.inertials == InertialChoice::kFaulty && link.stated && !has_faulty_inertial(link);
      if (!is_kept && link.computed && (request_.density || stated.mass > 0)) {
        chosen[number] = made_possible(*link.computed);
        if (link.doubt > 0.05) warn("inertial_guessed", link, "is so open that its inertial is a guess");
      } else if (!is_possible(stated)) {
        chosen[number] =
            link.computed.value_or(made_possible({fabs(stated.mass), stated.center, stated.inertia}));
        warn("inertial_guessed", link,
             "has an impossible inertial and lacks the shape or mass for a true one, so it got a near one");
      }
      if (can_move(chosen[number].value_or(stated))) carries[robot_.links()[number].carrier] = true;
    }
    for (size_t number = 0; number < links.size(); ++number) {
      if (links[number].report.moves && !carries[number])
        chosen[number] = made_up_inertial(links[number].report);
    }
    return chosen;
  }

  Inertial made_up_inertial(const LinkReport& link) {
    if (link.computed) {
      warn("inertial_guessed", link,
           "moves but has no mass, so it got the density of water; --density gives another");
      return made_possible(*link.computed);
    }
    warn("inertial_guessed", link, "moves but has no inertia and no shape, so it got that of a small ball");
    const Inertial stated = link.stated.value_or(Inertial());
    const double mass = stated.mass > kLeastInertia ? stated.mass : kTokenMass;
    const double moment = mass * kTokenMomentPerKilogram;
    return made_possible({mass, stated.center, {{{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}}});
  }

  Json edit_link(const urdf::Link& link, LinkWork& work, const std::optional<Inertial>& inertial) {
    Json record{{"name", link.name},
                {"mass", inertial.value_or(work.report.stated.value_or(Inertial())).mass}};
    std::string added;
    const xml::Element& stated = link.element->child("inertial");
    if (inertial && stated.exists()) edits_.replace(stated, urdf_inertial(*inertial));
    if (inertial && !stated.exists()) added = urdf_inertial(*inertial);
    for (const xml::Element& shape : link.shapes(GeometryKind::kVisual)) {
      if (mesh_in(shape).exists())
        edits_.set_attribute(mesh_in(shape), "filename", files_of(mesh_in(shape), false)[0]);
    }
    const std::string collisions = new_collisions(link, work);
    for (const xml::Element& shape : link.shapes(GeometryKind::kCollision)) {
      if (!collisions.empty()) {
        edits_.remove(shape);
      } else if (mesh_in(shape).exists()) {
        redirect_collision(shape);
      }
    }
    added += collisions;
    if (!added.empty()) edits_.append_children(*link.element, added);
    if (work.collision) record["collision"] = facts_json(*work.collision);
    return record;
  }

  // Empty if it keeps those that it has.
  std::string new_collisions(const urdf::Link& link, LinkWork& work) {
    std::string xml;
    const auto add = [&](const std::string& children) {
      xml += "<collision>\n";
      for (const auto line :
           std::views::split(std::string_view(children).substr(0, children.size() - 1), '\n'))
        xml += fmt::format("  {}\n", std::string_view(line.begin(), line.end()));
      xml += "</collision>\n";
    };
    if (work.keeps_primitives && work.source == GeometryKind::kVisual) {
      for (const xml::Element& shape : link.shapes(GeometryKind::kVisual)) {
        const xml::Element& origin = shape.child("origin");
        if (!shape.child("geometry").children.empty())
          add((origin.exists() ? edits_.text_of(origin) : "") + edits_.text_of(shape.child("geometry")));
      }
    }
    if (!work.collision) return xml;
    for (const Warning& warning : work.collision->warnings)
      warn("target_not_reached", work.report, "is too intricate: " + warning.message);
    size_t number = 0;
    for (HostMesh& part : objects_of(work.collision->mesh)) {
      const std::string name =
          files_.add_mesh(fmt::format("{}-part{}", link.name, ++number), std::move(part), nullptr);
      add(fmt::format("<geometry>\n  <mesh filename=\"{}\"/>\n</geometry>\n", xml_text(name)));
    }
    return xml;
  }

  void redirect_collision(const xml::Element& shape) {
    const std::vector<std::string>& names = files_of(mesh_in(shape), true);
    if (names.size() == 1) return edits_.set_attribute(mesh_in(shape), "filename", names[0]);
    std::string xml;
    for (size_t number = 0; number < names.size(); ++number) {
      urdf::TextEdits copy(robot_.text());
      copy.set_attribute(mesh_in(shape), "filename", names[number]);
      if (number > 0) copy.set_attribute(shape, "name", fmt::format("{}_{}", shape["name"], number + 1));
      xml += copy.text_of(shape);
    }
    edits_.replace(shape, xml);
  }

  // One file. But each object of a collision mesh in OBJ is a convex part, and MuJoCo needs a file for each.
  const std::vector<std::string>& files_of(const xml::Element& element, bool is_collision) {
    const urdf::Shapes::MeshFile& file = shapes_.file_of(element);
    const HostMesh& read = file.geometry.mesh;
    const bool splits = is_collision && file.input.format == &kObjFormat &&
                        greater(read.info.objects.runs().size(), read.info.groups.runs().size()) > 1;
    std::vector<std::string>& names = names_[{&file, splits}];
    if (!names.empty()) return names;
    const std::string title = without_extension(std::filesystem::path(file.input.path).filename());
    const SimplifyGoal goal = SimplifyRequest{.triangles = request_.triangles}.goal_for(read);
    const bool is_simplified = request_.triangles && goal.triangles < read.triangles.size();
    const Source& bytes = file.input.source;
    if (file.input.is_binary_stl && !is_simplified &&
        read.triangles.size() <= RobotFiles::kMostStlTriangles &&
        bytes.size() == 84 + 50 * read.triangles.size()) {
      return names = {files_.add_bytes(title, "stl", bytes.peek(0, bytes.size()))};
    }
    HostMesh mesh = copy_of(read);
    cpu::Executor executor(workers_);
    triangulate(executor, mesh);
    if (is_simplified) mesh = simplified(mesh, goal, title);
    std::vector<HostMesh> parts = splits ? objects_of(mesh) : std::vector<HostMesh>();
    if (parts.empty()) parts.push_back(std::move(mesh));
    for (HostMesh& part : parts) names.push_back(files_.add_mesh(title, std::move(part), &file.input));
    return names;
  }

  HostMesh simplified(const HostMesh& mesh, const SimplifyGoal& goal, const std::string& title) {
    SimplifiedMesh result;
    const SaveOptions save{.writer = writer_for("stl")};
    link_workers_.run(mesh.triangles.size(), [&](Backend& backend) {
      Timeline unused;
      result = simplify_surface(*backend.adopt(copy_of(mesh), kAnyOperation, unused), mesh, goal, {}, &save,
                                unused);
    });
    if (const auto shortfall = warning_of_shortfall(goal, result))
      warnings_.add({shortfall->code, fmt::format("mesh {}: {}", quote(title), shortfall->message)});
    return std::move(result.mesh);
  }

  // All else that names a file.
  void edit_the_rest() {
    for (const xml::Element& extension : robot_.tree().root().all("mujoco")) {
      for (const char* folder : {"meshdir", "assetdir", "texturedir"})
        edits_.set_attribute(extension.child("compiler"), folder, ".");
    }
    std::map<const Image*, std::string> names;
    const auto edit_material = [&](const xml::Element& material) {
      const std::shared_ptr<const Image> image = shapes_.image_of(material.child("texture"));
      if (!image || image->bytes.empty()) return;
      std::string& name = names[image.get()];
      if (name.empty()) {
        name = files_.add_bytes(without_extension(std::filesystem::path(image->name).filename()),
                                image->format, image->bytes);
      }
      edits_.set_attribute(material.child("texture"), "filename", name);
    };
    for (const xml::Element& material : robot_.tree().root().all("material")) edit_material(material);
    for (const urdf::Link& link : robot_.links()) {
      for (const xml::Element& shape : link.shapes(GeometryKind::kVisual))
        edit_material(shape.child("material"));
    }
  }

  const LoadOptions& load_;
  const RobotRequest& request_;
  const LinkWorkers& link_workers_;
  Workers workers_;
  ReadOptions reading_;
  urdf::Robot robot_;
  urdf::Shapes shapes_;
  urdf::TextEdits edits_;
  RobotFiles files_;
  std::map<std::pair<const urdf::Shapes::MeshFile*, bool>, std::vector<std::string>> names_;
  Warnings warnings_;
};

}  // namespace

void RobotRequest::bind(CLI::App& parser, const Notify& notify) {
  with_value(parser.add_option("--density", density,
                               "Weigh each link at this density. Default: keep its stated mass"),
             positive_number(), "KG_PER_M3");
  with_value(parser.add_option("--inertials", inertials,
                               "Which to replace; faulty keeps those that inspect finds sound. Default: all"),
             enumerator_of(kInertialChoiceNames));
  CLI::Option* shape =
      with_value(parser.add_option("--collision", collision,
                                   "Make new collision shapes from the visual ones. Default: keep them"),
                 enumerator_of(kCollisionShapeNames));
  limits.bind_limits(parser);
  for (const char* limit : {"--max-distance", "--max-parts", "--max-vertices"})
    parser.get_option(limit)->needs(shape);
  add_triangles(parser, triangles, "Simplify each mesh to so many triangles, or to this percentage of them");
  parser.parse_complete_callback([this, notify] {
    if (density && notify) question_density(*density, notify);
  });
}

RobotResult write_robot(const Input& input, const LoadOptions& load, const RobotRequest& request,
                        const RobotOutput& output, const LinkWorkers& workers) {
  if (input.format != &kUrdfFormat) {
    throw Error(ErrorCode::kUsage,
                "robot takes a URDF. For one mesh there are 'collision' and 'inspect --format urdf'");
  }
  if (load.units.unit || load.units.may_move_vertices() || load.robot.link) {
    throw Error(ErrorCode::kUsage,
                "robot writes all links, in metres, so --unit, --to, --scale and --link don't apply");
  }
  return RobotWriter(input, load, request, output.path, workers).write(output);
}

RobotResult save_as_robot(const LoadedMesh& mesh, const std::string& path, const RobotRequest& request) {
  const Provenance& origin = mesh.provenance();
  if (extension_of(path) != "urdf") throw Error(ErrorCode::kUsage, quote(path) + " must end in .urdf");
  if (origin.was_repaired || !origin.losses.empty())
    throw Error(ErrorCode::kUsage, "only a robot as it was loaded can be saved as one");
  Dependencies read;
  const Input input =
      origin.format == nullptr ? Input() : open_input(origin.path, origin.load, {.dependencies = &read});
  const auto check = [&](const std::string& file) {
    Outputs own;
    own.add("output", file);
    own.protect(origin.path, "the input");
    protect_side_files(input, file);
  };
  const auto run = [&](size_t /*triangles*/, const std::function<void(Backend&)>& work) {
    work(*open_backend(mesh.gpu(), 1));
  };
  RobotResult result =
      write_robot(input, origin.load, request, {path, check}, {Workers(origin.threads).size(), run});
  for (const std::string& file : result.files) result.record["files"].push_back(path_json(file));
  return result;
}

}  // namespace meshgauge
