#include "app/backends/tasks/compare.h"

#include "algorithms/distance/attributes.h"
#include "algorithms/measure/sections/bounds.h"
#include "algorithms/measure/sections/signature.h"
#include "app/backends/tasks/align.h"
#include "mesh/conventions.h"

namespace meshgauge {

namespace {

// The second of two surfaces, on the back end of the first, and in its unit and up axis.
class Counterpart {
 public:
  Counterpart(SurfaceHandle& first, SurfaceHandle& second, std::optional<UpAxis> up, Timeline& timeline)
      : scale(unit_factor(second.info(), first.info())),
        turn(UpAxisTurn::between(defined_up(second.info(), up), defined_up(first.info(), up))),
        first_(first),
        given_(second),
        timeline_(timeline) {
    if (typeid(first) == typeid(second) && first.device() == second.device() && scale == 1 && !turn) return;
    replace_by_copy([&](HostMesh& mesh) {
      if (turn) turn->apply(mesh);
      if (scale == 1) return;
      multiply_positions(mesh, scale);
      mesh.info.unit = first.info().unit;
    });
  }

  SurfaceHandle& surface() const { return copy_ ? *copy_ : given_; }

  Alignment find_alignment(const AlignRequest& request) const {
    return first_.run(AlignTask{request, surface()}, timeline_);
  }

  void move(const Transform& transform) {
    if (transform != Transform()) replace_by_copy([&](HostMesh& mesh) { move_mesh(mesh, transform); });
  }

  // The conversion, and then the transform.
  Transform from_its_file(const Transform& transform) const {
    const Axes rows = turn ? turn->rotation() : Axes();
    return transform * Transform{rows({scale, 0, 0}), rows({0, scale, 0}), rows({0, 0, scale})};
  }

  double scale;
  std::optional<UpAxisTurn> turn;

 private:
  void replace_by_copy(const std::function<void(HostMesh&)>& change) {
    const std::optional<FileReport> file = surface().measure({Sections::none()}, timeline_).file;
    HostMesh mesh = surface().download(timeline_);
    change(mesh);
    copy_ = first_.adopt_beside(std::move(mesh), file, timeline_);
  }

  SurfaceHandle& first_;
  SurfaceHandle& given_;
  Timeline& timeline_;
  std::unique_ptr<SurfaceHandle> copy_;
};

// For shapes that differ: looks whether the second has only been moved. Their signatures mostly rule that
// out.
void look_for_move(SurfaceHandle& a, const Counterpart& b, Comparison& result, Timeline& timeline) {
  const double diagonal = result.a.find<BoundsSection>()->of_surface().diagonal();
  const double limit = greater(result.max_distance.value_or(0), kAlignedTolerance.given(diagonal));
  if (result.lower() <= limit) return;
  const auto signature_of = [&](SurfaceHandle& surface) {
    const Report report = surface.measure({Sections::none().add("signature")}, timeline);
    return report.find<SignatureSection>()->value;
  };
  const std::optional<Signature> first = signature_of(a);
  const std::optional<Signature> second = signature_of(b.surface());
  if (!first || !second || first->distance_to(*second) > Signature::reach_for(limit / diagonal)) return;
  const bool would_scale = fabs(first->radius - second->radius) > limit / 2;
  const Alignment found = b.find_alignment(
      {.freedom = {would_scale ? Motion::kSimilar : Motion::kRigid, true}, .limit = Length{limit}});
  if (!found.max_distance) return;
  result.would_align = b.from_its_file(found.transform);
  result.would_scale = would_scale;
}

HostMesh negative_volumes_of(const SurfaceHandle& surface) {
  HostMesh mesh;
  for (const NegativeVolume& volume : surface.info().negative_volumes) {
    for (const Facet& facet : volume.facets) {
      const auto first = static_cast<uint32_t>(mesh.positions.size());
      mesh.positions.append(std::array{facet.a, facet.b, facet.c});
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
  }
  mesh.info.faces = mesh.triangles.size();
  mesh.info.end_labels(mesh.triangles.size());
  return mesh;
}

// They are no triangles of the surface, but they change the part. `move` takes the second onto the first.
bool have_same_negative_volumes(SurfaceHandle& a, const SurfaceHandle& b, const Transform& move,
                                std::optional<double> limit, Timeline& timeline) {
  HostMesh first = negative_volumes_of(a);
  HostMesh second = negative_volumes_of(b);
  if (first.triangles.empty() || second.triangles.empty())
    return first.triangles.empty() && second.triangles.empty();
  if (move != Transform()) move_mesh(second, move);
  const auto one = a.adopt_beside(std::move(first), std::nullopt, timeline);
  const auto other = a.adopt_beside(std::move(second), std::nullopt, timeline);
  ComparisonRequest request;
  if (limit) request.max_distance = Length{*limit};
  return !compare_surfaces(*one, *other, request, timeline).differs_in(DifferenceKind::kShape);
}

void compare_negative_volumes(SurfaceHandle& a, const SurfaceHandle& b, const ComparisonRequest& request,
                              Comparison& result, Timeline& timeline) {
  constexpr DifferenceKind kShape = DifferenceKind::kShape;
  if (have_same_negative_volumes(a, b, {}, result.max_distance, timeline)) return;
  result.identical = false;
  result.warnings.push_back(
      {"modifier_left_out", "the slicer's negative volumes differ; the distances leave them out"});
  if (!result.differs_in(kShape) && std::ranges::count(request.ignored, kShape) == 0)
    result.differences.insert(result.differences.begin(), kShape);
}

// Besides a shape. Of 3MF, only what other formats can be converted to counts.
std::vector<DifferenceKind> kinds_held_by(const Format* format, bool is_one_format) {
  using enum DifferenceKind;
  if (format == nullptr || format == &kStlFormat) return {};
  if (format == &kOffFormat)
    return is_one_format ? std::vector{kUvs, kNormals} : std::vector<DifferenceKind>();
  if (format == &kPlyFormat)
    return is_one_format ? std::vector{kUvs, kNormals, kTextures} : std::vector{kUvs, kNormals};
  if (format == &kThreeMfFormat && !is_one_format) return {kMaterials};
  if (format == &kObjFormat) return {kUvs, kNormals, kMaterials, kTextures, kNames};
  return {kUvs, kNormals, kMaterials, kTextures, kNames, kAnimation};
}

// Those that both formats can hold, and that aren't ignored.
std::vector<DifferenceKind> kinds_to_compare(const Format* a, const Format* b,
                                             const ComparisonRequest& request) {
  std::vector<DifferenceKind> kinds;
  std::ranges::set_intersection(kinds_held_by(a, a == b), kinds_held_by(b, a == b),
                                std::back_inserter(kinds));
  std::erase_if(kinds, [&](DifferenceKind kind) { return std::ranges::count(request.ignored, kind) > 0; });
  return kinds;
}

void compare_attributes(SurfaceHandle& a, SurfaceHandle& b, const ComparisonRequest& request,
                        Comparison& result, Timeline& timeline) {
  const auto format_of = [](const Report& report) {
    return report.file ? format_named(report.file->format) : nullptr;
  };
  const AttributeComparison how{
      kinds_to_compare(format_of(result.a), format_of(result.b), request),
      format_of(result.a) == format_of(result.b), result.has_same_triangles,
      only_if(result.max_distance && result.upper() <= *result.max_distance, result.upper()),
      timeline.threads};
  if (how.kinds.empty() || (!a.info().asset && !b.info().asset)) return;
  std::ranges::copy(differing_attributes(a.download(timeline), b.download(timeline), how),
                    std::back_inserter(result.differences));
  timeline.lap("attributes");
}

}  // namespace

Comparison compare_surfaces(SurfaceHandle& a, SurfaceHandle& b, const ComparisonRequest& request,
                            Timeline& timeline, const AfterComparing& then) {
  Counterpart counterpart(a, b, request.up, timeline);
  Comparison start{.b_scale = counterpart.scale, .b_turn = counterpart.turn};
  if (request.freedom.motion != Motion::kInPlace) {
    const Transform move = counterpart.find_alignment({request.freedom, request.is_one_way}).transform;
    counterpart.move(move);
    start.alignment = counterpart.from_its_file(move);
  }
  SurfaceHandle& second = counterpart.surface();
  start.a = a.measure({}, timeline);
  start.b = second.measure({}, timeline);
  Comparison result = a.run(CompareTask{request, second, start}, timeline);
  compare_attributes(a, second, request, result, timeline);
  if (!result.alignment && result.differs_in(DifferenceKind::kShape))
    look_for_move(a, counterpart, result, timeline);
  compare_negative_volumes(a, second, request, result, timeline);
  if (then) then(a, second, result);
  return result;
}

Alignment match_surfaces(SurfaceHandle& a, SurfaceHandle& b, const AlignRequest& request,
                         std::optional<UpAxis> up, Timeline& timeline) {
  const Counterpart counterpart(a, b, up, timeline);
  Alignment found = counterpart.find_alignment(request);
  if (found.max_distance &&
      !have_same_negative_volumes(a, counterpart.surface(), found.transform, found.limit, timeline))
    found.max_distance.reset();
  found.transform = counterpart.from_its_file(found.transform);
  return found;
}

Comparison compare_inputs(Backend& backend, const Input& a, const Input& b, const LoadOptions& options,
                          const ComparisonRequest& request, std::string& blamed, Timeline& timeline,
                          const AfterComparing& then) {
  const bool compares_looks =
      std::ranges::any_of(kinds_to_compare(a.format, b.format, request), [](DifferenceKind kind) {
        return kind == DifferenceKind::kMaterials || kind == DifferenceKind::kAnimation;
      });
  const auto load = [&](const Input& input) {
    blamed = input.path;
    return backend.load(input, options, Sections().needs() | (compares_looks ? needs::kColours : 0),
                        timeline);
  };
  const auto first = load(a);
  const auto second = load(b);
  return compare_surfaces(*first, *second, request, timeline, then);
}

}  // namespace meshgauge
