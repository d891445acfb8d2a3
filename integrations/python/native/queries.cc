// The operations that answer with a record, or change a mesh.
#include "app/operations/compare.h"
#include "app/operations/duplicates.h"
#include "app/operations/inspect.h"
#include "app/operations/measure.h"
#include "app/operations/repair.h"
#include "app/operations/robot.h"
#include "app/operations/simplify.h"
#include "app/operations/views.h"
#include "app/options/shape_options.h"
#include "integrations/python/native/held_mesh.h"
#include "report/comparison.h"

namespace meshgauge::python {
namespace {

void bind_save(CLI::App& parser, SaveRequest& request) {
  request.bind(parser);
  parser.add_option("PATH", request.path);
}

void bind_render(CLI::App& parser, RenderRequest& request, std::optional<std::string>& path) {
  request.bind(parser);
  parser.add_option("PATH", path);
}

}  // namespace

Json with_notices(const Json& facts, const std::vector<Warning>& warnings) {
  Json answer = with_warnings(facts, warnings);
  Json& notices = answer["notices"] = Json::array();
  for (const Warning& warning : warnings) {
    if (is_warning_of_loss(warning.code)) notices.push_back(warning.message);
  }
  return answer;
}

Request request_in(const Call& call, unsigned* threads) {
  struct Parsed {
    std::vector<std::string> words;
    bool takes_threads;
    Request request;
    unsigned threads = 0;
  };
  // A loop asks the same each time, and parsing that takes longer than measuring a small mesh.
  thread_local std::optional<Parsed> last;
  if (!last || last->words != call.words || last->takes_threads != (threads != nullptr)) {
    Parsed parsed{call.words, threads != nullptr};
    ReportOptions options;
    call.parse([&](CLI::App& parser) {
      options.bind(parser, print_notice);
      parser.remove_option(parser.get_option("--where"));
      bind_fallback_unit(parser, options.request);
      if (parsed.takes_threads)
        with_value(parser.add_option("--threads", parsed.threads), whole_number(1, 4096));
    });
    parsed.request = options.request;
    last = std::move(parsed);
  }
  if (threads != nullptr) *threads = last->threads;
  return last->request;
}

Reply measure(const Call& call) {
  Reply reply;
  reply.json = json_text(measure_mesh(mesh_in(call), request_in(call)));
  return reply;
}

Reply inspect(const Call& call) {
  InspectRequest request;
  call.parse([&](CLI::App& parser) { request.bind(parser, print_notice); });
  return inspect_mesh(mesh_in(call), request);
}

Reply compare(const Call& call) {
  ComparisonRequest request;
  call.parse([&](CLI::App& parser) {
    bind_comparison(parser, request);
    with_value(parser.add_option("--up", request.up), enumerator_of(kUpAxisNames));
  });
  return comparison_json(compare_meshes(mesh_in(call, 0), mesh_in(call, 1), request), nullptr);
}

Reply duplicates(const Call& call) {
  DuplicatesRequest request;
  call.parse([&](CLI::App& parser) { request.bind(parser); });
  return duplicates_json(request);
}

Reply render(const Call& call) {
  struct HeldPixels final : Held {
    HostBuffer<uint8_t> bytes;
  };
  RenderRequest request;
  std::optional<std::string> path;
  call.parse([&](CLI::App& parser) { bind_render(parser, request, path); });
  if (request.wants_views()) throw Error(ErrorCode::kUsage, "render() makes one picture; take views()");
  const Picture picture = render_mesh(mesh_in(call), request.picture, path);
  auto held = std::make_unique<HeldPixels>();
  held->bytes = picture.interleaved();
  const Json facts{{"pixels", reinterpret_cast<uintptr_t>(held->bytes.data())},
                   {"shape", {picture.height, picture.width, picture.channels()}}};
  return {with_notices(facts, picture.warnings.sorted()), std::move(held)};
}

Reply views(const Call& call) {
  struct HeldViews final : Held {
    RenderedViews views;
  };
  RenderRequest request;
  std::optional<std::string> folder;
  call.parse([&](CLI::App& parser) { bind_render(parser, request, folder); });
  if (!request.wants_views()) throw Error(ErrorCode::kUsage, "give the number of views, or --cameras");
  auto held = std::make_unique<HeldViews>();
  const RenderedViews& own = held->views = render_views(mesh_in(call), request, folder);
  Json facts{{"transforms", own.transforms}, {"arrays", Json::object()}};
  const auto offer = [&](const char* name, const auto& layer) {
    if (!layer.empty()) facts["arrays"][name] = reinterpret_cast<uintptr_t>(layer.data());
  };
  offer("color", own.colour);
  offer("depth", own.depth);
  offer("normal", own.normal);
  offer("mask", own.mask);
  const Json answer = with_notices(facts, own.warnings.sorted());
  return {answer, std::move(held)};
}

Reply repair(const Call& call) {
  RepairPipelineOptions options;
  call.parse([&](CLI::App& parser) { options.bind(parser); });
  RepairResult result = repair_mesh(mesh_in(call), options);
  return reply_with(std::move(result.mesh), with_notices({{"record", result.record}}, result.warnings));
}

Reply simplify(const Call& call) {
  SimplifyRequest request;
  call.parse([&](CLI::App& parser) { request.bind(parser); });
  SimplifyResult result = simplify_mesh(mesh_in(call), request);
  return reply_with(std::move(result.mesh), with_notices({{"record", result.record}}, result.warnings));
}

Reply collision(const Call& call) {
  CollisionRequest request;
  call.parse([&](CLI::App& parser) { request.bind(parser); });
  CollisionResult result = enclose_mesh(mesh_in(call), request);
  return reply_with(std::move(result.mesh), with_notices({{"record", result.record}}, result.warnings));
}

Reply save_robot(const Call& call) {
  RobotRequest request;
  std::string path;
  std::vector<std::string> doubts;
  call.parse([&](CLI::App& parser) {
    request.bind(parser, [&](const std::string& doubt) { doubts.push_back(doubt); });
    parser.add_option("PATH", path);
  });
  const RobotResult result = save_as_robot(mesh_in(call), path, request);
  Json answer = with_notices(result.record, result.warnings);
  for (const std::string& doubt : doubts) answer["notices"].push_back(doubt);
  return answer;
}

Reply save(const Call& call) {
  SaveRequest request;
  call.parse([&](CLI::App& parser) { bind_save(parser, request); });
  return with_notices(Json::object(), save_mesh(mesh_in(call), request));
}

Reply save_repaired(const Call& call) {
  RepairPipelineOptions options;
  SaveRequest request;
  call.parse([&](CLI::App& parser) {
    options.bind(parser);
    bind_save(parser, request);
  });
  return with_notices(Json::object(), save_repaired_mesh(mesh_in(call), options, request));
}

}  // namespace meshgauge::python
