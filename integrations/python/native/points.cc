// Python asks which arrays a request gives, makes them with the caller's own library, and has them filled.
#include "cli/point_command.h"
#include "integrations/python/native/held_mesh.h"

namespace meshgauge::python {
namespace {

// The first word names the command. A query's points are the first array.
PointRequest request_of(Call call) {
  const std::string command = call.words.at(0);
  call.words.erase(call.words.begin());
  PointRequest request;
  call.parse([&](CLI::App& parser) {
    if (command == "sample") cli::bind_sample_options(parser, request);
    if (command == "query") cli::bind_query_options(parser, request);
    if (command == "grid") cli::bind_grid_options(parser, request);
  });
  request.is_one_matrix = false;
  if (request.source == PointSource::kGiven) {
    request.given = call.arrays.at(0).rows;
    request.count = call.arrays[0].count;
  }
  return request;
}

// For arrays on the host, from a mesh on a GPU.
class CopyingSink final : public PointSink {
 public:
  explicit CopyingSink(std::vector<char*> destinations) : next_(std::move(destinations)) {}

  void begin() override {}
  void add(std::span<const std::string_view> arrays) override {
    for (size_t array = 0; array < arrays.size(); ++array)
      next_[array] = std::ranges::copy(arrays[array], next_[array]).out;
  }

 private:
  std::vector<char*> next_;
};

}  // namespace

Reply plan_points(const Call& call) {
  const PointRequest request = request_of(call);
  Json plan = Json::array();
  for (const PointArray& array : request.arrays()) {
    plan.push_back(
        {array.name(), request.shape_of(array), kNumberTypeNames.at(static_cast<size_t>(array.type))});
  }
  return plan;
}

// The arrays of the plan come last.
Reply evaluate_points(const Call& call) {
  const HeldMesh& mesh = call.held_at<HeldMesh>(0);
  PointRequest request = request_of(call);
  std::vector<char*> destinations;
  for (const Array& array : std::span(call.arrays).last(request.arrays().size()))
    destinations.push_back(array.rows.data);
  const int gpu = call.arrays.at(0).gpu;
  request.given_is_resident = gpu == mesh.gpu();
  if (request.given_is_resident) request.destinations = destinations;
  await_arrays(gpu);

  CopyingSink sink(destinations);
  Timeline timeline;
  const PointResult result = mesh.guarded_surface()->evaluate(request, sink, timeline);
  if (mesh.provenance.load.strict) refuse_warnings(result.warnings.sorted());
  Json facts = cli::facts_json(result);
  add_warnings(result.warnings.sorted(), facts);
  return facts;
}

}  // namespace meshgauge::python
