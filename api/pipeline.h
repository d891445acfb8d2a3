// From bytes to results, written once for every executor.
#pragma once

#include "analysis/compare.h"
#include "analysis/measure.h"
#include "analysis/tabulate.h"
#include "analysis/triangulate.h"
#include "analysis/weld.h"
#include "api/backend.h"

namespace meshgauge {

// Reads, triangulates and welds. read_mesh() comes from the executor's namespace.
template <class Executor>
auto load_mesh(Executor& executor, const Input& input, const LoadOptions& options, bool keep_attributes,
               Timeline& timeline, BufferOf<Executor, uint32_t>* welded_numbers = nullptr) {
  auto mesh = read_mesh(executor, input, ReadOptions{options.use_tinyobjloader, keep_attributes}, timeline);
  mesh.info.warnings.merge(input.warnings);
  triangulate(executor, mesh);
  timeline.lap("triangulate");
  if (const std::vector<Warning> warnings = mesh.info.warnings.sorted();
      options.strict && !warnings.empty()) {
    throw Error(ErrorCode::kStrict,
                warnings[0].message + " (warning " + warnings[0].code + ", an error under --strict)",
                warnings[0].line);
  }
  if (options.welds(input.format)) {
    auto numbers = weld(executor, mesh);
    if (welded_numbers != nullptr) *welded_numbers = std::move(numbers);
    timeline.lap("weld");
  }
  return mesh;
}

template <class Executor, template <class> class Buffer>
Report report_on(Executor& executor, const Mesh<Buffer>& mesh, const Input& input, const LoadOptions& options,
                 const Request& request, Timeline& timeline) {
  Report report{request,
                {input.path, std::string(name_of(input.format)), input.stored_bytes,
                 options.welds(input.format), timeline.reader == "tinyobjloader"}};
  measure(executor, mesh, timeline, report);
  return report;
}

// A Backend over a Host, whose with_executor(options, timeline, work) calls work(executor).
template <class Host>
class BackendOn final : public Backend {
 public:
  template <class... Arguments>
  explicit BackendOn(Arguments... arguments) : host_(arguments...) {}

  Report measure(const Input& input, const LoadOptions& options, const Request& request,
                 Timeline& timeline) override {
    return host_.with_executor(options, timeline, [&](auto& executor) {
      const auto mesh = load_mesh(executor, input, options, request.sections.need_attributes(), timeline);
      return report_on(executor, mesh, input, options, request, timeline);
    });
  }

  Comparison compare(const Input& a, const Input& b, const LoadOptions& options,
                     const ComparisonRequest& request, std::string& blamed, Timeline& timeline) override {
    return host_.with_executor(options, timeline, [&](auto& executor) {
      Comparison result;
      const auto load = [&](const Input& input, Report& report) {
        blamed = input.path;
        auto mesh = load_mesh(executor, input, options, true, timeline);
        if (mesh.triangles.empty()) {
          throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so there is no surface to compare");
        }
        report = report_on(executor, mesh, input, options, {}, timeline);
        return mesh;
      };
      const auto first = load(a, result.a);
      const auto second = load(b, result.b);
      SurfaceComparer(executor, request, result).run(view_of(first), view_of(second), timeline);
      if (request.heatmap) result.heatmap = download_surface(executor, first);
      return result;
    });
  }

  Report tabulate(const Input& input, const LoadOptions& options, const TableRequest& request,
                  TableSink& sink, Timeline& timeline) override {
    return host_.with_executor(options, timeline, [&]<class Executor>(Executor& executor) {
      BufferOf<Executor, uint32_t> welded_numbers;
      const bool needs_attributes = std::ranges::count(request.fields, ArrayField::kTriangleDefects) > 0;
      const auto mesh = load_mesh(executor, input, options, needs_attributes, timeline, &welded_numbers);
      Request counts{Sections::none()};
      counts.sections.counts = true;
      Report report = report_on(executor, mesh, input, options, counts, timeline);
      meshgauge::tabulate(executor, mesh, welded_numbers, request, sink, timeline);
      return report;
    });
  }

 private:
  Host host_;
};

}  // namespace meshgauge
