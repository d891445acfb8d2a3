// The operations that answer with a table.
#include "app/backends/tasks/tabulate.h"
#include "app/operations/points.h"
#include "integrations/c/surface.h"
#include "io/text.h"
#include "io/wording.h"

using namespace meshgauge;
using namespace meshgauge::api;

namespace {

void read_any_weight(const char* weight, TableRequest& request) {
  require(weight == nullptr || read_weight(weight, request),
          "weight must be area, emission, angle or uniform");
}

class TableCollector final : public TableSink, public PointSink {
 public:
  explicit TableCollector(size_t columns) { table.columns = columns; }

  void reserve(uint64_t rows) {
    if (rows > SIZE_MAX / sizeof(double) / table.columns) throw std::bad_alloc();
    table.values.reserve(rows * table.columns);
  }

  void begin(uint64_t rows, HostMesh /*mesh*/) override { reserve(rows); }
  void add(std::span<const double> values) override { table.values.append(values); }

  void begin() override {}
  void add(std::span<const std::string_view> arrays) override { add(doubles_in(arrays[0])); }

  meshgauge_result table;
};

meshgauge_result table_of_points(const LoadedMesh& mesh, const PointRequest& request) {
  require(request.reals != NumberType::kFloat32, "a table holds doubles, so --dtype doesn't apply");
  TableCollector collector(request.columns().size());
  collector.reserve(request.rows());
  const PointResult outcome = evaluate_points(mesh, request, collector);
  Json record = facts_json(outcome);
  for (const Column& column : request.columns()) record["columns"].push_back(column.name);
  meshgauge_result table(with_warnings(record, outcome.warnings.sorted()));
  table.values = std::move(collector.table.values);
  table.columns = collector.table.columns;
  return table;
}

PointRequest point_request(const char* const* arguments, void (*bind)(CLI::App&, PointRequest&)) {
  PointRequest request;
  parse(arguments, [&](CLI::App& parser) { bind(parser, request); });
  return request;
}

}  // namespace

int meshgauge_surface_field(meshgauge_surface* surface, const char* field, const char* weight,
                            meshgauge_result** result) {
  return meshgauge_surface_field_with(surface, field, weight, nullptr, result);
}

int meshgauge_surface_field_with(meshgauge_surface* surface, const char* field, const char* weight,
                                 const meshgauge_options* options, meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    require(field != nullptr, "field is null");
    const auto known = enumerator_named<ArrayField>(kArrayFieldNames, field);
    if (!known) throw Error(ErrorCode::kUsage, unknown_name("field", field, kArrayFieldNames));
    TableRequest request{.fields = {*known}, .shape = request_of(options_or_defaults(options)).shape};
    read_any_weight(weight, request);
    TableCollector collector(request.columns().size());
    Timeline timeline;
    mesh.surface()->run(TabulateTask{request, collector}, timeline);
    return std::move(collector.table);
  });
}

int meshgauge_surface_sample(meshgauge_surface* surface, uint64_t count, uint64_t seed, const char* weight,
                             meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    TableRequest weights;
    read_any_weight(weight, weights);
    return table_of_points(mesh, {.count = count, .seed = seed, .weight = weights.sample_weight});
  });
}

int meshgauge_surface_sample_with(meshgauge_surface* surface, const char* const* arguments,
                                  meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    return table_of_points(mesh, point_request(arguments, bind_sample_options));
  });
}

int meshgauge_surface_query(meshgauge_surface* surface, const meshgauge_array* points,
                            const char* const* arguments, meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    PointRequest request = point_request(arguments, bind_query_options);
    request.given = rows_of(points, 3, true, "points");
    request.count = points->rows;
    return table_of_points(mesh, request);
  });
}

int meshgauge_surface_grid(meshgauge_surface* surface, const char* const* arguments,
                           meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](const LoadedMesh& mesh) {
    return table_of_points(mesh, point_request(arguments, bind_grid_options));
  });
}
