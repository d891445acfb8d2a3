// The surface that the file stands for, which `solid` measures and `repair` writes. docs/solid.md has the
// steps.
#pragma once

#include "algorithms/solid/mend/cleaned.h"
#include "algorithms/solid/mend/cracks.h"
#include "algorithms/solid/mend/first_hits.h"
#include "algorithms/solid/mend/mending.h"
#include "algorithms/solid/mend/nesting.h"
#include "algorithms/solid/mend/shell_plan.h"

namespace meshgauge {

struct LabelShells {
  static constexpr const char* kName = "label_shells";
  const uint32_t* patches;
  size_t first_fill;
  const uint32_t* shell_of_patch;
  const uint32_t* shells_of_fills;
  uint32_t* shells;

  MG_HD void operator()(size_t triangle) const {
    if (triangle >= first_fill) {
      shells[triangle] = shells_of_fills[triangle - first_fill];
    } else {
      shells[triangle] = patches[triangle] == kNone ? kNone : shell_of_patch[patches[triangle]];
    }
  }
};

struct ApplyShellSigns {
  static constexpr const char* kName = "apply_shell_signs";
  const uint32_t* shells;
  const int8_t* signs;  // By shell: -1 flips it, and 0 drops it.
  Triangle* triangles;

  MG_HD void operator()(size_t index) const {
    if (shells[index] == kNone || signs[shells[index]] > 0) return;
    triangles[index] = signs[shells[index]] < 0 ? triangles[index].reversed() : collapsed(triangles[index]);
  }
};

struct SumExposedAreas {
  using Total = Series;
  static constexpr const char* kName = "sheet_areas";
  PackedView mesh;
  const uint32_t* triangles;

  MG_HD void operator()(size_t place, Series& areas) const {
    areas.add(facet_of(mesh, triangles[place]).area());
  }
};

template <class Executor>
class MendedSurface {
 public:
  using InputIntersections = std::function<const Intersections<Executor>&()>;

  // In `welded`, equal positions have equal numbers. It must have a triangle.
  MendedSurface(Surface<Executor>& welded, const UnitFrame& frame, const MendOptions& options,
                InputIntersections of_input)
      : welded_(welded),
        executor_(welded.executor()),
        frame_(frame),
        gap_(options.gap),
        of_input_(std::move(of_input)) {
    cleaned_.emplace(welded, frame, gap_);
    if (options.widens_gap) close_cracks();
    stage_barrier(executor_);
    plan_ = plan_shells(cleaned_->patches.totals, cleaned_->irregular, searches());
    stage_barrier(executor_);
    add_fills();
    Nesting<Executor> nesting(**filled_, frame, shell_numbers_.data(), plan_.shells);
    const InputIntersections with_fills = [this]() -> const Intersections<Executor>& {
      return filled_intersections();
    };
    nesting.orient_bodies([this]() -> const Intersections<Executor>& { return cleaned_intersections(); },
                          first_cap_ > first_fill() ? with_fills : nullptr);
    stage_barrier(executor_);
    find_exposed_sheets(nesting);
    has_reached_work_limit_ = has_reached_work_limit_ || nesting.has_reached_work_limit();
    note_flaws();
    capped_.emplace(**filled_);
    apply_signs(*capped_, shell_numbers_.size(),
                [](const Shell& shell) { return shell.role == ShellRole::kSheet ? 0 : shell.sign(); });
    stage_barrier(executor_);
  }

  MendedSurface(const MendedSurface&) = delete;
  MendedSurface& operator=(const MendedSurface&) = delete;
  ~MendedSurface() = default;

  const Flaws& flaws() const { return flaws_; }
  bool is_closed() const { return flaws_.holes.loops.count + flaws_.sheets.count == 0; }
  std::optional<double> gap() const { return gap_; }
  double sheet_area() const { return sheet_area_; }

  // Of what a viewer sees of the input. It is 1 past the limit on work.
  double share_of_backs_in_sight() const {
    const Box& box = welded_.surface_box();
    const auto hits = find_first_hits(welded_, frame_, cleaned_->patches.numbers.data(),
                                      rays_into({frame_.local(box.min), frame_.local(box.max)}), {});
    return hits ? share_of_backs(*hits) : 1;
  }

  // Then some shells got their roles without being looked at.
  bool has_reached_work_limit() const { return has_reached_work_limit_; }

  const CleanedSurface<Executor>& cleaned() const { return *cleaned_; }
  const ShellPlan& plan() const { return plan_; }

  // The cleaned triangles, then the fills, and then the caps of walls, before any shell is flipped or
  // dropped.
  Surface<Executor>& filled() const { return **filled_; }
  const BufferOf<Executor, uint32_t>& shell_numbers() const { return shell_numbers_; }

  // The same as a closed surface that faces outward. Sheets are collapsed.
  Surface<Executor>& capped() const { return **capped_; }
  size_t first_fill() const { return cleaned_->surface->view().triangle_count; }
  size_t first_cap() const { return first_cap_; }

  // The cleaned triangles as they then face, with their sheets.
  PackedView without_fills() const {
    if (!has_sheets()) return triangles_between(capped().view(), 0, first_fill());
    if (!with_sheets_) {
      apply_signs(with_sheets_.emplace(*cleaned_->surface), first_fill(),
                  [](const Shell& shell) { return shell.sign(); });
    }
    return (*with_sheets_)->view();
  }

  // One side of the triangles that lay back to back and cancelled. They belong to no shell.
  PackedView cancelled_triangles() const {
    PackedView mesh = cleaned_->surface->view();
    mesh.triangles = cleaned_->two_sided.cancelled.data();
    mesh.triangle_count = cleaned_->two_sided.cancelled.size();
    return mesh;
  }

  bool has_sheets() const { return !sheets_.probes.empty(); }

  const Intersections<Executor>& cleaned_intersections() const {
    if (cleaned_->has_the_same_triangles()) return of_input_();
    if (!of_cleaned_) of_cleaned_ = find_intersections(*cleaned_->surface, frame_);
    return *of_cleaned_;
  }

  // With the fills, unless the surface crosses itself without them.
  const Intersections<Executor>& intersections() const {
    return fills_.empty() || cleaned_intersections().may_cross() ? cleaned_intersections()
                                                                 : filled_intersections();
  }

  // Flips each shell whose sign_of() is -1, and drops each whose is 0, among the first `count` triangles of a
  // surface that has the filled one's numbers.
  void apply_signs(EditableSurface<Executor>& surface, size_t count, int (*sign_of)(const Shell&)) const {
    std::vector<int8_t> signs;
    signs.reserve(plan_.shells.size());
    for (const Shell& shell : plan_.shells) {
      // The entry for collapsed triangles has nothing to drop.
      signs.push_back(static_cast<int8_t>(shell.box.empty() ? 1 : sign_of(shell)));
    }
    if (std::ranges::count(signs, 1) == std::ssize(signs)) return;
    const auto uploaded = executor_.template upload<int8_t>(signs);
    surface.edit(0, [&](Triangle* triangles) {
      executor_.for_each(count, ApplyShellSigns{shell_numbers_.data(), uploaded.data(), triangles});
    });
  }

  Mending download() const {
    const auto copy = [&](const auto& buffer) { return executor_.download(buffer.data(), buffer.size()); };
    const auto triangles_of = [&](const PackedView& mesh) {
      return executor_.download(mesh.triangles, mesh.triangle_count);
    };
    const auto listed = [&](const ProbedTriangles& probed) {
      std::vector<SheetTriangle> list;
      for (size_t place = 0; place < probed.probes.size(); ++place) {
        const Surroundings& found = probed.found[place];
        list.push_back({probed.probes[place].triangle, found.is_buried, found.clearance / frame_.scale});
      }
      return list;
    };
    const EdgeTotal edges = filled().edges().total;
    const bool gains_triangles = !fills_.empty() || has_sheets() || !cancelled_.probes.empty();
    return {.flaws = flaws_,
            .gap = gap_.value_or(0),
            .diagonal = welded_.surface_box().diagonal(),
            .frame = frame_,
            .plan = plan_,
            .is_manifold =
                edges.nonmanifold + edges.misoriented + filled().shell_counts().nonmanifold_vertices == 0,
            .may_cross = !gains_triangles || cleaned_intersections().may_cross(),
            .welded = triangles_of(welded_.view()),
            .merged_vertices = copy(cleaned_->merged_vertices),
            .cleaned = cleaned_->surface.is_edited() ? triangles_of(cleaned_->surface->view())
                                                     : HostBuffer<Triangle>(),
            .sources = copy(cleaned_->sources),
            .shells = copy(shell_numbers_),
            .is_two_sided = copy(cleaned_->two_sided.stayed),
            .cancelled = copy(cleaned_->two_sided.cancelled),
            .sheet_triangles = listed(sheets_),
            .cancelled_triangles = listed(cancelled_)};
  }

 private:
  const Intersections<Executor>& filled_intersections() const {
    if (!of_filled_) of_filled_ = find_intersections(**filled_, frame_);
    return *of_filled_;
  }

  // The narrowest cracks may be the most, and hide wider ones.
  void close_cracks() {
    constexpr int kMaxTries = 3;
    const double diagonal = welded_.surface_box().diagonal() * frame_.scale;
    for (int tries = 0; tries < kMaxTries; ++tries) {
      const double closed = *gap_;
      const double wider = gap_for_cracks(cleaned_->irregular, closed * frame_.scale, diagonal);
      if (wider == 0) return;
      clean_with_gap(wider / frame_.scale);
      if (!has_collapsed_a_rim()) continue;
      while (has_collapsed_a_rim() && *gap_ > closed) clean_with_gap(greater(*gap_ / 2, closed));
      return;
    }
  }

  void clean_with_gap(double gap) {
    gap_ = gap;
    cleaned_.emplace(welded_, frame_, gap_);
  }

  // Where a rim's edges are shorter than the gap, each vertex merges with the next, and all end up in one.
  bool has_collapsed_a_rim() const {
    constexpr double kMaxShift = 0.005;  // Of the diagonal.
    return cleaned_->flaws.seams.size > kMaxShift * welded_.surface_box().diagonal();
  }

  SurfaceSearches searches() {
    const auto cast = [this](std::span<const SightRay> rays, std::span<const uint8_t> is_opaque) {
      auto hits = find_first_hits(welded_, frame_, cleaned_->patches.numbers.data(), rays, is_opaque);
      has_reached_work_limit_ = has_reached_work_limit_ || !hits;
      return std::move(hits).value_or(std::vector<SightHit>(rays.size()));
    };
    const auto facets = [this](std::span<const uint32_t> triangles) {
      std::vector<Facet> found;
      found.reserve(triangles.size());
      const WriteExcerpt write{{cleaned_->surface->view(), frame_}};
      for (const ExcerptRow& row :
           download_rows(executor_, write, executor_.template upload<uint32_t>(triangles)))
        found.push_back(row.facet);
      return found;
    };
    return {cast, facets, [this](std::span<const Triangle> fills) { return intersect_with(fills); }};
  }

  FillIntersections intersect_with(std::span<const Triangle> fills) {
    if (cleaned_intersections().may_cross()) return {};
    set_fills({fills.begin(), fills.end()});
    const uint32_t* marks = intersections().is_intersecting.data();
    const auto of_fills = executor_.download(marks + first_fill(), fills.size());
    FillIntersections found{{of_fills.begin(), of_fills.end()}};
    if (!intersections().may_cross()) return found;
    const auto of_surface = executor_.download(marks, first_fill());
    for (uint32_t triangle = 0; triangle < of_surface.size(); ++triangle) {
      if ((of_surface[triangle] & kCrossesAnother) != 0) found.crossed.push_back(triangle);
    }
    return found;
  }

  void set_fills(std::vector<Triangle> fills) {
    if (filled_ && fills == fills_) return;
    fills_ = std::move(fills);
    of_filled_.reset();
    filled_.emplace(*cleaned_->surface);
    if (fills_.empty()) return;
    filled_->edit(fills_.size(),
                  [&](Triangle* all) { copy_triangles_from_host(executor_, fills_, all + first_fill()); });
  }

  void add_fills() {
    std::vector<Triangle> triangles;
    std::vector<uint32_t> shells;
    first_cap_ = first_fill();
    for (const Fill& fill : plan_.fills) {
      triangles.insert(triangles.end(), fill.triangles.begin(), fill.triangles.end());
      shells.resize(triangles.size(), fill.shell);
      if (plan_.shells[fill.shell].role == ShellRole::kBody) first_cap_ += fill.triangles.size();
    }
    set_fills(std::move(triangles));
    shell_numbers_ = executor_.template allocate<uint32_t>((*filled_)->view().triangle_count);
    const auto of_patches = executor_.template upload<uint32_t>(plan_.shell_of_patch);
    const auto of_fills = executor_.template upload<uint32_t>(shells);
    executor_.for_each(shell_numbers_.size(),
                       LabelShells{cleaned_->patches.numbers.data(), first_fill(), of_patches.data(),
                                   of_fills.data(), shell_numbers_.data()});
  }

  // The area of those that no body hides.
  double exposed_area(const PackedView& mesh, const ProbedTriangles& probed, bool are_closed) {
    std::vector<uint32_t> exposed;
    for (size_t place = 0; place < probed.probes.size(); ++place) {
      const uint32_t shell = probed.probes[place].shell;
      const bool counts = shell == kNone || (plan_.shells[shell].role == ShellRole::kSheet &&
                                             plan_.shells[shell].is_open != are_closed);
      if (counts && !probed.found[place].is_buried) exposed.push_back(probed.probes[place].triangle);
    }
    const auto uploaded = executor_.template upload<uint32_t>(exposed);
    return executor_.reduce(exposed.size(), SumExposedAreas{mesh, uploaded.data()}).sum;
  }

  void find_exposed_sheets(Nesting<Executor>& nesting) {
    std::vector<int8_t> directions;
    for (const Shell& shell : plan_.shells) {
      const bool is_open_surface = shell.role == ShellRole::kSheet || shell.role == ShellRole::kWall;
      directions.push_back(is_open_surface && shell.area > 0 ? -1 : 0);
    }
    const PackedView mesh = cleaned_->surface->view();
    if (std::ranges::count(directions, -1) > 0) {
      const auto uploaded = executor_.template upload<int8_t>(directions);
      sheets_ = nesting.probe_sheets({mesh, shell_numbers_.data(), uploaded.data()});
      sheet_area_ = exposed_area(mesh, sheets_, false) + exposed_area(mesh, sheets_, true) / 2;
    }
    if (cleaned_->flaws.two_sided.count == 0) return;
    cancelled_ = nesting.probe_sheets({cancelled_triangles()});
    sheet_area_ += exposed_area(cancelled_triangles(), cancelled_, false);
  }

  void note_flaws() {
    flaws_ = cleaned_->flaws;
    const Flaw& loops = plan_.holes.loops;
    if (loops.count > 0) {
      flaws_.holes = {{loops.count, loops.size / frame_.scale, frame_.original(loops.at)},
                      plan_.holes.area / frame_.scale / frame_.scale};
    }
    for (const Shell& shell : plan_.shells) {
      const Vec3 at = frame_.original(shell.box.center());
      if (shell.is_inside_out) {
        flaws_.inside_out.merge({1, fabs(shell.volume) / frame_.scale / frame_.scale / frame_.scale, at});
        flaws_.inside_out_area += shell.area / frame_.scale / frame_.scale;
      }
      if (shell.role == ShellRole::kSheet && shell.is_open && shell.area > 0)
        flaws_.sheets.merge({1, shell.area, at});
    }
  }

  Surface<Executor>& welded_;
  Executor& executor_;
  UnitFrame frame_;
  std::optional<double> gap_;
  InputIntersections of_input_;

  std::optional<CleanedSurface<Executor>> cleaned_;
  ShellPlan plan_;
  std::vector<Triangle> fills_;
  std::optional<EditableSurface<Executor>> filled_;
  std::optional<EditableSurface<Executor>> capped_;
  BufferOf<Executor, uint32_t> shell_numbers_;
  size_t first_cap_ = 0;
  ProbedTriangles sheets_;  // With the walls.
  ProbedTriangles cancelled_;
  double sheet_area_ = 0;
  Flaws flaws_;
  bool has_reached_work_limit_ = false;

  // Built when they are first asked for.
  mutable std::optional<EditableSurface<Executor>> with_sheets_;
  mutable std::optional<Intersections<Executor>> of_cleaned_;
  mutable std::optional<Intersections<Executor>> of_filled_;
};

// For a surface that has no Shape.
template <class Executor>
Mending mend_once(Executor& executor, const PackedView& welded, const MendOptions& options) {
  Surface<Executor> surface(executor, welded);
  surface.expect(needs::kShape);
  std::optional<Intersections<Executor>> intersections;
  const auto of_input = [&]() -> const Intersections<Executor>& {
    if (!intersections) intersections = find_intersections(surface, surface.frame());
    return *intersections;
  };
  return MendedSurface<Executor>(surface, surface.frame(), options, of_input).download();
}

}  // namespace meshgauge
