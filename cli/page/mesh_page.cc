#include "cli/page/mesh_page.h"

#include <filesystem>

#include "algorithms/render/layout.h"
#include "app/backends/tasks/render.h"
#include "cli/page/mesh_looks.h"
#include "cli/page/preview.h"
#include "core/geometry/floats.h"
#include "io/bytes/piece_writer.h"
#include "mesh/surface_box.h"
#include "report/inspection/inspection.h"

namespace meshgauge::cli {
namespace {

constexpr std::string_view kBody =
#include "cli/page/mesh_body.inc"
    ;
constexpr std::string_view kScript =
#include "cli/page/mesh_script.inc"
    ;

// The page then stays under about two megabytes, and a script can draw it as it is turned.
constexpr size_t kMaxTriangles = 60'000;
constexpr uint64_t kMaxMarksOfAKind = 2000;

// To the right, up and to the front, with the mesh in the unit ball.
class ViewSpace {
 public:
  ViewSpace(const HostMesh& mesh, UpAxis up) : axes_(front_view(up)), box_(surface_box_of(mesh)) {}

  Vec3 operator()(Vec3 point) const {
    return axes_(point - box_.center()) * (box_.diagonal() > 0 ? 2 / box_.diagonal() : 1);
  }

  const Axes& axes() const { return axes_; }

  std::string packed(std::span<const Vec3> points) const {
    std::string bytes;
    for (const Vec3 point : points) append_binary(bytes, as_floats((*this)(point)));
    return base64_of(bytes);
  }

 private:
  Axes axes_;
  Box box_;
};

Json marks_json(const std::vector<Marks>& all, const ViewSpace& space) {
  Json list = Json::array();
  for (const Marks& marks : all) {
    std::vector<Vec3> corners;
    for (const auto& [a, b, c] : marks.places) corners.insert(corners.end(), {a, b, c});
    const Legend::Entry entry = marks.entry();
    list.push_back({{"label", marks.name()},
                    {"color", {entry.colour.red, entry.colour.green, entry.colour.blue}},
                    {"count", marks.count},
                    {"isThin", marks.kind == MarkKind::kIntersecting},
                    {"corners", space.packed(corners)}});
  }
  return list;
}

Report without_folders(Report report) {
  if (!report.file) return report;
  const std::filesystem::path path = report.file->path;
  report.file->path = path.filename();
  const std::string folder = path.parent_path().string() + '/';
  for (Warning& warning : report.warnings) {
    for (size_t at = 0; folder.size() > 1 && (at = warning.message.find(folder)) != std::string::npos;)
      warning.message.erase(at, folder.size());
  }
  return report;
}

}  // namespace

MeshPage::MeshPage(const std::string& path) : file_(path, kBody, kScript) {}

void MeshPage::take(SurfaceHandle& surface, const Report& measured, const IntendedUse& intended,
                    std::optional<UpAxis> up, Timeline& timeline) {
  // The page may go to a customer, so it names no folder of this machine.
  const Report report = without_folders(measured);
  IntendedUse use = intended;
  use.reading_arguments = "";
  const ReportView view(report);
  const std::vector<Finding> findings = findings_of(view, use);
  std::vector<Vec3> places;
  for (const Finding& finding : findings) {
    if (finding.at) places.push_back(*finding.at);
  }
  const HostMesh whole = surface.download(timeline);
  const std::optional<HostMesh> coarse = preview_of(surface, whole, places, kMaxTriangles, timeline);
  const HostMesh& shown = coarse ? *coarse : whole;
  const ViewSpace space(whole, up.value_or(whole.info.up.value_or(UpAxis::kZ)));

  data_ = inspection_words(view, use);
  data_["path"] = path_json(view.file().path)["path"];
  data_["findings"] = Json::array();
  for (const Finding& finding : findings) {
    const Json at = finding.at ? Json(as_floats(space(*finding.at))) : Json();
    data_["findings"].push_back({{"harm", kHarmNames.at(static_cast<size_t>(finding.harm))},
                                 {"message", finding.message},
                                 {"effect", finding.effect},
                                 {"command", finding.command()},
                                 {"repairs", !finding.repair.empty()},
                                 {"at", at}});
  }
  data_["marks"] = marks_json(surface.run(FindMarksTask{kMaxMarksOfAKind}, timeline), space);
  data_["positions"] = space.packed(shown.positions);
  data_["triangles"] = base64_of(
      {reinterpret_cast<const char*>(shown.triangles.data()), std::span(shown.triangles).size_bytes()});
  data_["looks"] = looks_json(shown, space.axes());
  data_["isCoarse"] = coarse.has_value();
}

}  // namespace meshgauge::cli
