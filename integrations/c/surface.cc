// The C interface's handle of a Surface.
#include <mutex>

#include "app/backends/option_text.h"
#include "integrations/c/arguments.h"
#include "integrations/c/buffers.h"
#include "integrations/c/result.h"
#include "io/text.h"
#include "io/wording.h"
#include "report/comparison.h"

struct meshgauge_surface {                           // NOLINT(readability-identifier-naming)
  std::unique_ptr<meshgauge::SurfaceHandle> handle;  // The only caller of its back end.
  std::mutex mutex;
};

using namespace meshgauge;
using namespace meshgauge::api;

namespace {

constexpr Needs kAnyQuestion = needs::kReuse | needs::kAdjacency | needs::kUvsAndNormals;

template <class Load>
int make_surface(const char* path, meshgauge_surface** surface, meshgauge_result** result, const Load& load) {
  if (surface != nullptr) *surface = nullptr;
  std::unique_ptr<meshgauge_surface> made;
  const int status = guarded(path, result, [&] {
    require(surface != nullptr, "surface is null");
    made = std::make_unique<meshgauge_surface>(load());
    made->handle->release_scratch();
    return meshgauge_result();
  });
  if (status == 0) *surface = made.release();
  return status;
}

template <class Ask>
int ask_in_turn(meshgauge_surface* surface, meshgauge_result** result, const Ask& ask) {
  return guarded("", result, [&] {
    require(surface != nullptr, "surface is null");
    const std::scoped_lock turn(surface->mutex);
    Timeline timeline;
    return ask(*ScratchGuard(surface->handle.get()), timeline);
  });
}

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

}  // namespace

int meshgauge_surface_open(const char* path, const meshgauge_options* options, meshgauge_surface** surface,
                           meshgauge_result** result) {
  return make_surface(path, surface, result, [&] {
    require(path != nullptr, "path is null");
    const meshgauge_options asked = options_or_defaults(options);
    Engine engine(device_options_of(asked));
    const LoadOptions load = load_options_of(asked);
    const Input input = open_input(path, load);
    std::unique_ptr<SurfaceHandle> handle;
    engine.run(workload_of(input, load, kAnyQuestion), 0, [&](Backend& backend) {
      Timeline timeline;
      handle = backend.load(input, load, kAnyQuestion, timeline);
    });
    return handle;
  });
}

int meshgauge_surface_copy(const meshgauge_mesh* mesh, meshgauge_surface** surface,
                           meshgauge_result** result) {
  return make_surface("", surface, result, [&] {
    const meshgauge_mesh whole = complete(mesh, "mesh");
    const StridedView arrays = arrays_of(whole);
    run_in_place({.kind = BufferJob::Kind::kValidate, .mesh = arrays},
                 whole);  // It also waits for their stream.
    const auto backend = whole.on_gpu != 0 ? cuda_gpus().open(whole.device, whole.threads, 0)
                                           : make_cpu_backend(whole.threads);
    Timeline timeline;
    return backend->from_arrays(arrays, ArrayUse::kCopy, kAnyQuestion, timeline);
  });
}

void meshgauge_surface_free(meshgauge_surface* surface) { delete surface; }

int meshgauge_surface_measure(meshgauge_surface* surface, const meshgauge_options* options,
                              meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](SurfaceHandle& handle, Timeline& timeline) {
    return handle.measure(request_of(options_or_defaults(options)), timeline);
  });
}

int meshgauge_surface_diff(meshgauge_surface* a, meshgauge_surface* b, const meshgauge_diff_options* options,
                           meshgauge_result** result) {
  return guarded("", result, [&] {
    require(a != nullptr && b != nullptr, "a surface is null");
    const ComparisonRequest request = request_of(options_or_defaults(options));
    std::mutex none;
    const std::scoped_lock turn(a->mutex, a == b ? none : b->mutex);
    Timeline timeline;
    return comparison_json(
        ScratchGuard(a->handle.get())->compare(*ScratchGuard(b->handle.get()), request, timeline, {}),
        nullptr);
  });
}

int meshgauge_surface_field(meshgauge_surface* surface, const char* field, const char* weight,
                            meshgauge_result** result) {
  return meshgauge_surface_field_with(surface, field, weight, nullptr, result);
}

int meshgauge_surface_field_with(meshgauge_surface* surface, const char* field, const char* weight,
                                 const meshgauge_options* options, meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](SurfaceHandle& handle, Timeline& timeline) {
    require(field != nullptr, "field is null");
    const auto known = enumerator_named<ArrayField>(kArrayFieldNames, field);
    if (!known) throw Error(ErrorCode::kUsage, unknown_name("field", field, kArrayFieldNames));
    TableRequest request{.fields = {*known}, .shape = request_of(options_or_defaults(options)).shape};
    read_any_weight(weight, request);
    TableCollector collector(request.columns().size());
    handle.tabulate(request, collector, timeline);
    return std::move(collector.table);
  });
}

int meshgauge_surface_sample(meshgauge_surface* surface, uint64_t count, uint64_t seed, const char* weight,
                             meshgauge_result** result) {
  return ask_in_turn(surface, result, [&](SurfaceHandle& handle, Timeline& timeline) {
    TableRequest weights;
    read_any_weight(weight, weights);
    const PointRequest request{.count = count, .seed = seed, .weight = weights.sample_weight};
    TableCollector collector(request.columns().size());
    collector.reserve(count);
    handle.evaluate(request, collector, timeline);
    return std::move(collector.table);
  });
}
