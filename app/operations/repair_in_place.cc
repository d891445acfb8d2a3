#include "app/operations/repair_in_place.h"

#include <fmt/format.h>

#include <set>

#include "algorithms/measure/sections/topology.h"
#include "algorithms/repair/visible_loss.h"
#include "io/text.h"
#include "io/write/original.h"
#include "report/inspection/report_view.h"

namespace meshgauge {
namespace {

void add_lost_name(std::string_view kind, const Labels& before, const Labels& after,
                   std::vector<std::string>& losses) {
  const std::set<std::string_view> kept(after.names().begin(), after.names().end());
  const auto lost = std::ranges::find_if(
      before.names(), [&](const std::string& name) { return !kept.contains(as_utf8(name)); });
  if (lost != before.names().end()) losses.push_back(fmt::format("the {} {}", kind, quote(*lost)));
}

}  // namespace

bool is_closed_manifold(const Report& report) {
  const TopologySection& topology = *report.find<TopologySection>();
  return topology.edges.watertight() && topology.manifold() && topology.edges.oriented();
}

void confirm_repair_in_place(const Input& input, const LoadOptions& load, const MeshFile& result,
                             unsigned threads) {
  // A few samples beside a closed crack may differ.
  constexpr double kShareThatMatters = 0.001;
  const std::unique_ptr<Backend> backend = make_cpu_backend(threads);
  Timeline timeline;
  const Request topology{Sections::none().add("topology")};
  const std::unique_ptr<SurfaceHandle> written = backend->load(
      identify(result.read_back(), input.path, input.format), {}, topology.sections.needs(), timeline);
  if (!is_closed_manifold(written->measure(topology, timeline))) {
    throw Error(
        ErrorCode::kUsage,
        fmt::format("the result isn't a closed, oriented manifold, so it doesn't replace the input {}. "
                    "Write to another file",
                    quote(input.path)));
  }
  const HostMesh after = written->download(timeline);
  const HostMesh before = backend->load(input, load, 0, timeline)->download(timeline);
  std::vector<std::string> losses;
  add_lost_name("object", before.info.objects, after.info.objects, losses);
  add_lost_name("group", before.info.groups, after.info.groups, losses);
  add_lost_name("material", before.info.materials, after.info.materials, losses);
  if (const double lost = find_lost_sight(before, after, threads).share; lost > kShareThatMatters) {
    losses.push_back(percentage_text(lost) +
                     " of its surface, which could be seen and would be gone or covered");
  }
  refuse_to_replace(input, losses);
}

}  // namespace meshgauge
