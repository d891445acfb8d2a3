#include "report/inspection/finding_kinds.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/wording.h"
#include "report/inspection/size.h"

namespace meshgauge {
namespace {

using Seen = std::optional<FindingDetail>;

// One of solid.flaws.
FindingDetail flaw(const ReportView& mesh, const std::string& name, std::string_view one,
                   std::string_view several) {
  const uint64_t count = mesh.count("solid.flaws." + name + ".count");
  return {counted(count, one, several), count, mesh.vector("solid.flaws." + name + ".at")};
}

Seen no_surface(const ReportView& mesh, const IntendedUse& /*use*/) {
  if (mesh.count("counts.triangles") > 0) return FindingDetail{"no triangle has any area"};
  return FindingDetail{"it has no triangles, only " + counted(mesh.count("counts.vertices"), "point")};
}

Seen no_volume(const ReportView& /*mesh*/, const IntendedUse& /*use*/) {
  return FindingDetail{"it encloses no volume"};
}

Seen too_large(const ReportView& mesh, const IntendedUse& use) {
  if (!use.bed || fit_on(*use.bed, mesh) != BedFit::kNot) return std::nullopt;
  // Rounded down, so that it does fit then.
  UnitOptions smaller = use.units;
  smaller.scale *= largest_scale_on(*use.bed, mesh) * (1 - 5e-4);
  smaller.scale = std::stod(fmt::format("{:.4g}", smaller.scale));
  return FindingDetail{
      .message = fmt::format("{} mm doesn't fit a bed of {} mm", size_text(in_millimetres(mesh, mesh.size())),
                             size_text(*use.bed)),
      .arguments = fmt::format("--bed {}x{}x{}", use.bed->x, use.bed->y, use.bed->z),
      .units = smaller};
}

Seen unit(const ReportView& mesh, const IntendedUse& use) {
  std::string doubt = doubt_about_unit(mesh, use);
  if (doubt.empty()) return std::nullopt;
  return FindingDetail{.message = std::move(doubt),
                       .units = UnitOptions{likely_unit(mesh, use), use.units.to, use.units.scale}};
}

Seen holes(const ReportView& mesh, const IntendedUse& /*use*/) {
  FindingDetail seen = flaw(mesh, "holes", "hole", "holes");
  seen.message += fmt::format(", {}{} across", seen.count == 1 ? "" : "the largest ",
                              mesh.length(mesh.number("solid.flaws.holes.width")));
  if (seen.count >= 100 && mesh.number("solid.flaws.holes.area") > mesh.number("area.total") / 2) {
    seen.message += " (if they are cracks, a larger --gap closes them)";
  } else if (mesh.count("solid.flaws.nonmanifold_edges.count") > 0) {
    seen.message += " (or the edge of a fin or an inner wall)";
  }
  return seen;
}

Seen doubtful(const ReportView& mesh, const IntendedUse& /*use*/) {
  return FindingDetail{fmt::format("the volume is a guess: holes leave {} of it in doubt",
                                   percentage_text(mesh.number("solid.doubt"))),
                       mesh.count("solid.flaws.holes.count"), mesh.vector("solid.flaws.holes.at")};
}

Seen inside_out(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "inside_out", "shell is inside out", "shells are inside out");
}

Seen flipped(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "flipped", "triangle faces the wrong way", "triangles face the wrong way");
}

Seen thin_walls(const ReportView& mesh, const IntendedUse& /*use*/) {
  const double share = mesh.number("thickness.thin_area") / mesh.number("area.total");
  return FindingDetail{
      fmt::format("{} of the surface is thinner than {}, down to {}{}", percentage_text(share),
                  mesh.length(mesh.number("thickness.min_wall")), mesh.length(mesh.number("thickness.min")),
                  share < 0.01 ? " (which may be only a sharp edge or tip)" : ""),
      1, mesh.vector("thickness.at"), fmt::format("--min-wall {}", mesh.number("thickness.min_wall"))};
}

Seen nonmanifold_edges(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "nonmanifold_edges", "edge has more than two triangles",
              "edges have more than two triangles");
}

Seen crossings(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t count = mesh.count("intersections.crossing_pairs");
  return FindingDetail{counted(count, "pair of triangles crosses", "pairs of triangles cross"), count,
                       mesh.vector("intersections.at")};
}

bool has_overlaps(const ReportView& mesh) {
  return std::ranges::count(mesh["solid.mended"], Json("overlaps")) > 0;
}

// Where all their faces are flush, no two triangles cross.
Seen flush_overlaps(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t told = mesh.count("intersections.crossing_pairs") + mesh.count("solid.flaws.buried.count");
  if (told > 0 || !has_overlaps(mesh)) return std::nullopt;
  return FindingDetail{"bodies overlap", 1, mesh.vector("intersections.at")};
}

Seen unchecked(const ReportView& mesh, const IntendedUse& /*use*/) {
  for (const Json& warning : mesh["warnings"]) {
    if (warning["code"] == "work_limit")
      return FindingDetail{"too many triangles crowd together to check them all"};
  }
  return std::nullopt;
}

Seen buried(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "buried", "shell lies buried in the solid", "shells lie buried in the solid");
}

Seen doubled(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "doubled", "triangle repeats another", "triangles repeat others");
}

Seen two_sided(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "two_sided", "triangle lies back to back with another", "triangles lie back to back");
}

Seen seams(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "seams", "vertex lies on an unjoined seam", "vertices lie on unjoined seams");
}

// Overlaps, crossings and seams bring contacts with them.
Seen contacts(const ReportView& mesh, const IntendedUse& /*use*/) {
  if (has_overlaps(mesh)) return std::nullopt;
  if (mesh.count("intersections.crossing_pairs") + mesh.count("solid.flaws.seams.count") > 0)
    return std::nullopt;
  const uint64_t count = mesh.count("intersections.pairs");
  return FindingDetail{counted(count, "pair of triangles touches", "pairs of triangles touch"), count,
                       mesh.vector("intersections.at")};
}

Seen opposed_normals(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t count = mesh.count("normals.stored.opposed_corners");
  return FindingDetail{counted(count, "stored normal points against its triangle",
                               "stored normals point against their triangles"),
                       count};
}

Seen far_from_origin(const ReportView& mesh, const IntendedUse& /*use*/) {
  const Vec3 center = (*mesh.vector("bounds.surface.min") + *mesh.vector("bounds.surface.max")) * 0.5;
  const double sizes = length(center) / length(mesh.size());
  if (sizes < 1000) return std::nullopt;
  return FindingDetail{fmt::format("it lies {} times its size from the origin", rounded_text(sizes)), 1,
                       center};
}

Seen overhangs(const ReportView& mesh, const IntendedUse& /*use*/) {
  std::string arguments = "--up " + mesh["overhang.up"].get<std::string>();
  if (const double angle = mesh.number("overhang.angle"); angle != ShapeOptions().overhang_degrees)
    arguments += fmt::format(" --overhang-angle {}", angle);
  return FindingDetail{fmt::format("{} of the surface overhangs with {} up",
                                   percentage_text(mesh.number("overhang.area") / mesh.number("area.total")),
                                   mesh["overhang.up"].get<std::string>()),
                       1, mesh.vector("overhang.at"), arguments};
}

Seen degenerate(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(mesh, "degenerate", "triangle has no area", "triangles have no area");
}

Seen unused_vertices(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t count = mesh.count("topology.unreferenced_vertices");
  return FindingDetail{counted(count, "vertex is in no triangle", "vertices are in no triangle"), count};
}

constexpr NextStep defects_in(std::string_view colour) {
  return {"render", "--show defects -o defects.png", colour};
}

constexpr NextStep kInspectAgain{"inspect"};
constexpr NextStep kListShells{"stats", "--weld --only volume --by component"};

constexpr auto kKinds = std::to_array<FindingKind>({
    {"no_surface",
     "SSSSS",
     "area.total>0",
     no_surface,
     "There is nothing to make, weigh or draw.",
     {"stats", "--only counts,bounds"}},
    {"no_volume", "SSS.S", "solid.volume>0", no_volume,
     "A sheet needs a thickness before it can be made or weighed.", defects_in("blue"), Remedy::kThicken},
    {"too_large", "SSSSS", "", too_large, "It has to be scaled down, or cut into pieces.", kInspectAgain},
    {"doubtful", "SSS.S", "solid.doubt<=0.05", doubtful, "Much of it has no clear inside.",
     defects_in("blue"), Remedy::kPlain},
    {"holes", "SSS.M", "solid.closed==true", holes, "A slicer or a simulator has to guess what is inside.",
     defects_in("blue"), Remedy::kPlain},
    {"inside_out", "SSSSM", "solid.flaws.inside_out.count==0", inside_out,
     "Other programs may take that for a hollow, or not draw it.", kListShells, Remedy::kPlain},
    {"flipped", "SSSSM", "solid.flaws.flipped.count==0", flipped,
     "Other programs get a wrong volume, or draw gaps there.", defects_in("magenta"), Remedy::kPlain},
    {"thin_walls",
     "SSSSS",
     "thickness.thin_area==0",
     thin_walls,
     "Such walls break, or are not printed at all.",
     {"render", "--show thickness -o thickness.png"}},
    {"nonmanifold_edges", "MSS..", "solid.flaws.nonmanifold_edges.count==0", nonmanifold_edges,
     "The solid has no thickness there, and many programs refuse that.", defects_in("red"), Remedy::kPlain},
    {"unchecked",
     "MSS..",
     "",
     unchecked,
     "Flaws may have gone unseen.",
     {"stats", "--only quality,topology"}},
    {"unit", "MMM..", "", unit, "The unit may be wrong.", kInspectAgain},
    {"crossings", "MMS..", "intersections.crossing_pairs==0", crossings,
     "Slicers mostly cope. Meshers and simulators' own inertia don't.", defects_in("brown"), Remedy::kRemesh},
    {"overlaps", "MMS..", "", flush_overlaps, "Other programs count the shared volume twice.",
     defects_in("brown"), Remedy::kRemesh},
    {"buried", "MMS.M", "solid.flaws.buried.count==0", buried,
     "Other programs count that volume twice, or leave it hollow.", kListShells, Remedy::kRemesh},
    {"doubled", "MMMMM", "solid.flaws.doubled.count==0", doubled,
     "Other programs count them twice, and they flicker when drawn.", defects_in("red or orange"),
     Remedy::kPlain},
    {"two_sided", "MMM.M", "solid.flaws.two_sided.count==0", two_sided,
     "They are sheets or inner walls, and add no volume.", defects_in("red or orange"), Remedy::kPlain},
    {"opposed_normals",
     "...M.",
     "normals.stored.opposed_corners==0",
     opposed_normals,
     "They shade dark.",
     {"normals", "-o normals.ply"}},
    {"far_from_origin",
     "M.MMM",
     "",
     far_from_origin,
     "Programs that use single precision will distort it.",
     {"stats", "--only bounds"}},
    {"seams", ".MM..", "solid.flaws.seams.count==0", seams,
     "The shape is whole, but strict programs see holes.", defects_in("blue"), Remedy::kPlain},
    {"contacts", ".....", "intersections.pairs==0", contacts,
     "That adds no volume, but meshers may refuse it.", defects_in("brown"), Remedy::kRemesh},
    {"overhangs",
     " .   ",
     "overhang.area==0",
     overhangs,
     "That needs support, or another way up.",
     {"render", "--show overhang -o overhang.png"}},
    {"degenerate", ".....", "solid.flaws.degenerate.count==0", degenerate, "Most programs ignore them.",
     defects_in("orange"), Remedy::kPlain},
    {"unused_vertices",
     ".....",
     "topology.unreferenced_vertices==0",
     unused_vertices,
     "They can widen the box that other programs see.",
     {"export", "--field vertex.defects -o vertices.ply", "green"},
     Remedy::kPlain},
});

}  // namespace

std::span<const FindingKind> finding_kinds() { return kKinds; }

}  // namespace meshgauge
