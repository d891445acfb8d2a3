#include "report/inspection/finding_kinds.h"

#include <fmt/format.h>

#include <algorithm>

#include "algorithms/measure/section_list.h"
#include "algorithms/solid/hull/resting_poses.h"
#include "io/wording.h"
#include "report/inspection/size.h"

namespace meshgauge {
namespace {

using Seen = std::optional<FindingDetail>;

const Flaws& flaws_of(const ReportView& mesh) { return mesh.solid().properties.flaws; }

Seen flaw(const Flaw& found, std::string_view one, std::string_view several) {
  if (found.count == 0) return std::nullopt;
  return FindingDetail{counted(found.count, one, several), found.count, found.at};
}

double share_of(double part, double whole) { return whole > 0 ? lesser(part / whole, 1.0) : 1; }

Seen weighed(Seen seen, const ReportView& mesh, double area, std::optional<double> volume = std::nullopt) {
  if (!seen) return seen;
  seen->of_surface = share_of(area, mesh.total_area());
  seen->of_volume = volume ? share_of(*volume, mesh.solid().properties.mass.volume) : seen->of_surface;
  return seen;
}

// It weighs as much as the volume that other programs count twice.
Seen overlapping(Seen seen, const ReportView& mesh) {
  const double shared = mesh.solid().properties.shared_volume;
  return weighed(std::move(seen), mesh, 0, shared);
}

Seen no_surface(const ReportView& mesh, const IntendedUse& /*use*/) {
  if (mesh.total_area() > 0) return std::nullopt;
  if (mesh.triangles() > 0) return FindingDetail{"no triangle has any area"};
  return FindingDetail{"it has no triangles, only " + counted(mesh.get<CountsSection>().vertices, "point")};
}

Seen no_volume(const ReportView& mesh, const IntendedUse& /*use*/) {
  if (mesh.solid().properties.mass.volume > 0) return std::nullopt;
  return FindingDetail{"it encloses no volume"};
}

Seen too_large(const ReportView& mesh, const IntendedUse& use) {
  const auto& build = mesh.get<BuildSection>();
  if (!use.bed || build.fits()) return std::nullopt;
  // Square to the bed, since a part that fits only at one slant is hard to print, and a later search may miss
  // that slant. The margin is for rounding, and for the sheets and walls that a repair thickens.
  const SolidProperties& solid = mesh.solid().properties;
  const double margin = solid.sheet_area > 0 || solid.has_walls ? 0.02 : 0.002;
  const Vec3 size = in_millimetres(mesh, build.tightest.box.size());
  UnitOptions smaller = use.units;
  smaller.scale *= largest_scale_within(*use.bed, Box{{}, size}) * (1 - margin);
  smaller.scale = std::stod(fmt::format("{:.4g}", smaller.scale));
  return FindingDetail{
      .message = fmt::format("{}{} mm doesn't fit a bed of {} mm", build.count > 1 ? "an item of " : "",
                             size_text(size), size_text(*use.bed)),
      .at = only_if(build.count > 1, build.tightest.box.center()),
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
  const Holes& found = flaws_of(mesh).holes;
  Seen seen = flaw(found.loops, "hole", "holes");
  if (!seen) return seen;
  seen->message += fmt::format(", {}at most {} across", seen->count == 1 ? "" : "the largest ",
                               mesh.length(found.loops.size));
  if (seen->count >= 100 && found.area > mesh.total_area() / 2) {
    seen->message += " (if they are cracks, a larger --gap closes them)";
  }
  seen = weighed(seen, mesh, found.area);
  // A sum over the other triangles lacks the cone under a hole, and holes mostly lie far from the centre.
  seen->of_volume = 3 * seen->of_surface;
  return seen;
}

Seen sheets(const ReportView& mesh, const IntendedUse& /*use*/) {
  const double share = mesh.solid().properties.sheet_area / mesh.total_area();
  if (share == 0) {
    return weighed(flaw(flaws_of(mesh).sheets, "sheet lies within the solid", "sheets lie within the solid"),
                   mesh, 0);
  }
  // One that has both its sides is no open shell.
  Seen seen =
      flaws_of(mesh).sheets.count > 0
          ? flaw(flaws_of(mesh).sheets, "sheet has no thickness", "sheets have no thickness")
          : flaw(flaws_of(mesh).two_sided, "triangle has no thickness", "triangles have no thickness");
  if (seen) seen->message += fmt::format(" ({} of the surface)", percentage_text(share));
  return weighed(seen, mesh, mesh.solid().properties.sheet_area);
}

Seen doubtful(const ReportView& mesh, const IntendedUse& /*use*/) {
  const double doubt = mesh.solid().properties.doubt.value_or(0);
  if (doubt <= kAcceptableDoubt) return std::nullopt;
  const Flaw& loops = flaws_of(mesh).holes.loops;
  return FindingDetail{
      fmt::format("the volume is a guess: holes leave {} of it in doubt", percentage_text(doubt)),
      loops.count, only_if(loops.count > 0, loops.at)};
}

// Back faces spoil a picture only where they can be seen. A double-sided material draws them like fronts,
// unless their stored normals point the other way.
Seen as_far_as_it_shows(Seen seen, const ReportView& mesh) {
  if (!seen) return seen;
  seen->of_surface = lesser(seen->of_surface, flaws_of(mesh).backs_in_sight);
  // Other formats have no standard way to say so.
  if (mesh.file().format == "gltf" && mesh.get<CountsSection>().is_double_sided) {
    const auto opposed = static_cast<double>(mesh.get<NormalsSection>().opposed_corners);
    seen->of_surface = lesser(seen->of_surface, opposed / 3 / static_cast<double>(mesh.triangles()));
  }
  return seen;
}

Seen inside_out(const ReportView& mesh, const IntendedUse& /*use*/) {
  const Flaws& flaws = flaws_of(mesh);
  // Its volume is taken away where it should be added.
  const Seen seen = flaw(flaws.inside_out, "shell is inside out", "shells are inside out");
  return as_far_as_it_shows(weighed(seen, mesh, flaws.inside_out_area, 2 * flaws.inside_out.sum()), mesh);
}

Seen flipped(const ReportView& mesh, const IntendedUse& /*use*/) {
  const Flaw& found = flaws_of(mesh).flipped;
  const Seen seen = flaw(found, "triangle faces the wrong way", "triangles face the wrong way");
  return as_far_as_it_shows(weighed(seen, mesh, found.sum()), mesh);
}

Seen thin_walls(const ReportView& mesh, const IntendedUse& /*use*/) {
  const auto& walls = mesh.get<ThicknessSection>();
  if (walls.thin_area.value_or(0) == 0) return std::nullopt;
  const double share = *walls.thin_area / mesh.total_area();
  // A few balls' worth is a detail that a slicer thickens or drops, and no wall. A few samples can't tell
  // more.
  const bool is_wall =
      *walls.thin_area > 12 * *walls.min_wall * *walls.min_wall && share > 3.5 / ThicknessSection::kDrawn;
  const double weight = is_wall || share > 0.05 ? 1 : 0;
  return FindingDetail{
      fmt::format("{} of the surface is on walls thinner than {}, about {} thick", percentage_text(share),
                  mesh.length(*walls.min_wall), mesh.length(walls.thin_median)),
      1,
      walls.thin_at,
      fmt::format("--min-wall {}", *walls.min_wall),
      std::nullopt,
      weight};
}

Seen nonmanifold_edges(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(flaws_of(mesh).nonmanifold_edges, "edge has more than two triangles",
              "edges have more than two triangles");
}

uint64_t crossing_pairs(const ReportView& mesh) {
  return mesh.get<IntersectionsSection>().crossing_pairs.value_or(0);
}

Seen crossings(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t count = crossing_pairs(mesh);
  if (count == 0) return std::nullopt;
  return overlapping(FindingDetail{counted(count, "pair of triangles crosses", "pairs of triangles cross"),
                                   count, mesh.get<IntersectionsSection>().at},
                     mesh);
}

// Where all their faces are flush, no two triangles cross.
Seen flush_overlaps(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t told = crossing_pairs(mesh) + flaws_of(mesh).buried.count;
  if (told > 0 || !mesh.solid().properties.has_overlaps) return std::nullopt;
  return overlapping(FindingDetail{"bodies overlap", 1, mesh.get<IntersectionsSection>().at}, mesh);
}

Seen unchecked(const ReportView& mesh, const IntendedUse& /*use*/) {
  if (std::ranges::count(mesh.report().warnings, "work_limit", &Warning::code) == 0) return std::nullopt;
  return FindingDetail{"too many triangles crowd together to check them all"};
}

Seen buried(const ReportView& mesh, const IntendedUse& /*use*/) {
  return overlapping(
      flaw(flaws_of(mesh).buried, "shell lies buried in the solid", "shells lie buried in the solid"), mesh);
}

Seen doubled(const ReportView& mesh, const IntendedUse& /*use*/) {
  const Flaw& found = flaws_of(mesh).doubled;
  return weighed(flaw(found, "triangle repeats another", "triangles repeat others"), mesh, found.sum());
}

Seen two_sided(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(flaws_of(mesh).two_sided, "triangle lies back to back with another",
              "triangles lie back to back");
}

Seen seams(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(flaws_of(mesh).seams, "vertex lies on an unjoined seam", "vertices lie on unjoined seams");
}

// Overlaps, crossings and seams bring contacts with them.
Seen contacts(const ReportView& mesh, const IntendedUse& /*use*/) {
  const auto& found = mesh.get<IntersectionsSection>();
  const uint64_t count = found.pairs.value_or(0);
  if (count == 0 || mesh.solid().properties.has_overlaps ||
      crossing_pairs(mesh) + flaws_of(mesh).seams.count > 0)
    return std::nullopt;
  return FindingDetail{counted(count, "pair of triangles touches", "pairs of triangles touch"), count,
                       found.at};
}

Seen opposed_normals(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t count = mesh.get<NormalsSection>().opposed_corners;
  if (count == 0) return std::nullopt;
  return FindingDetail{counted(count, "stored normal points against its triangle",
                               "stored normals point against their triangles"),
                       count};
}

Seen far_from_origin(const ReportView& mesh, const IntendedUse& /*use*/) {
  const Vec3 center = (mesh.box().min + mesh.box().max) * 0.5;
  const double sizes = length(center) / length(mesh.size());
  if (sizes < 1000) return std::nullopt;
  return FindingDetail{fmt::format("it lies {} times its size from the origin", rounded_text(sizes)), 1,
                       center};
}

Seen overhangs(const ReportView& mesh, const IntendedUse& /*use*/) {
  const auto& overhang = mesh.get<OverhangSection>();
  if (overhang.area.value_or(0) == 0) return std::nullopt;
  std::string arguments = fmt::format("--up {}", overhang.up_name());
  if (overhang.angle != ShapeOptions().overhang_degrees)
    arguments += fmt::format(" --overhang-angle {}", overhang.angle);
  return FindingDetail{fmt::format("{} of the surface overhangs with {} up",
                                   percentage_text(*overhang.area / mesh.total_area()), overhang.up_name()),
                       1, overhang.at, arguments};
}

Seen degenerate(const ReportView& mesh, const IntendedUse& /*use*/) {
  return flaw(flaws_of(mesh).degenerate, "triangle has no area", "triangles have no area");
}

Seen unused_vertices(const ReportView& mesh, const IntendedUse& /*use*/) {
  const uint64_t count = mesh.get<TopologySection>().unreferenced_vertices;
  if (count == 0) return std::nullopt;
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
     "A sheet needs a thickness before it can be made or weighed.", defects_in("blue"), Remedy::kPlain},
    {"too_large", "SSSSS", "", too_large, "It has to be scaled down, or cut into pieces.", kInspectAgain,
     Remedy::kPlain},
    {"doubtful", "SSS.M", "solid.doubt<=0.05", doubtful, "Much of it has no clear inside.",
     defects_in("blue"), Remedy::kPlain},
    {"holes", "SSS.M", "solid.closed==true", holes, "A slicer or a simulator has to guess what is inside.",
     defects_in("blue"), Remedy::kPlain},
    {"sheets", "SSS.M", "solid.flaws.sheets.count==0", sheets,
     "A slicer or a simulator leaves them out, or guesses a solid.", defects_in("blue"), Remedy::kPlain},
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
    {"nonmanifold_edges", "MMM..", "solid.flaws.nonmanifold_edges.count==0", nonmanifold_edges,
     "Slicers and simulators cope, but many editing programs refuse that.", defects_in("red"),
     Remedy::kPlain},
    {"unchecked",
     "MMM..",
     "",
     unchecked,
     "Flaws may have gone unseen.",
     {"stats", "--only quality,topology"}},
    {"unit", "MMM..", "", unit, "The unit may be wrong.", kInspectAgain},
    {"crossings", "MMS..", "intersections.crossing_pairs==0", crossings,
     "Slicers mostly cope. Meshers and simulators' own inertia don't.", defects_in("brown"), Remedy::kUnite},
    {"overlaps", "MMS..", "", flush_overlaps, "Other programs count the shared volume twice.",
     defects_in("brown"), Remedy::kUnite},
    {"buried", "MMS.M", "solid.flaws.buried.count==0", buried,
     "Other programs count that volume twice, or leave it hollow.", kListShells, Remedy::kUnite},
    {"doubled", "MMSMM", "solid.flaws.doubled.count==0", doubled,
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
     "That adds no volume, but meshers may refuse it.", defects_in("brown"), Remedy::kUnite},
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
