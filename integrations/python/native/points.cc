// Python asks which arrays a request gives, makes them with the caller's own library, and has them filled.
#include "app/operations/points.h"

#include "integrations/python/native/held_mesh.h"

namespace meshgauge::python {
namespace {

// The first word names the command. A query's points are the first array.
PointRequest request_of(Call call) {
  const std::string command = call.words.at(0);
  call.words.erase(call.words.begin());
  PointRequest request;
  call.parse([&](CLI::App& parser) {
    if (command == "sample") bind_sample_options(parser, request);
    if (command == "query") bind_query_options(parser, request);
    if (command == "grid") bind_grid_options(parser, request);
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
  const LoadedMesh& mesh = mesh_in(call);
  PointRequest request = request_of(call);
  std::vector<char*> destinations;
  for (const Array& array : std::span(call.arrays).last(request.arrays().size()))
    destinations.push_back(array.rows.data);
  const int gpu = call.arrays.at(0).gpu;
  request.given_is_resident = gpu == mesh.gpu();
  if (request.given_is_resident) request.destinations = destinations;
  await_arrays(gpu);

  CopyingSink sink(destinations);
  const PointResult result = meshgauge::evaluate_points(mesh, request, sink);
  return with_notices(facts_json(result), result.warnings.sorted());
}

}  // namespace meshgauge::python
