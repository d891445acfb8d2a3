// From bytes to results, written once for every executor.
#pragma once

#include "analysis/measure.h"
#include "analysis/triangulate.h"
#include "analysis/weld.h"
#include "api/backend.h"

namespace meshgauge {

// Reads, triangulates and welds. read_mesh() comes from the executor's namespace.
template <class Executor>
auto load_mesh(Executor& executor, const Input& input, const LoadOptions& options, bool keep_attributes,
               Timeline& timeline) {
  auto mesh = read_mesh(executor, input, ReadOptions{options.use_tinyobjloader, keep_attributes}, timeline);
  triangulate(executor, mesh);
  timeline.lap("triangulate");
  if (const std::vector<Warning> warnings = mesh.info.warnings.sorted();
      options.strict && !warnings.empty()) {
    throw Error(ErrorCode::kStrict,
                warnings[0].message + " (warning " + warnings[0].code + ", an error under --strict)",
                warnings[0].line);
  }
  if (options.welds(input.format)) {
    weld(executor, mesh);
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

 private:
  Host host_;
};

}  // namespace meshgauge
