// The C++ interface is a typed face on the C one. It alone shares the caller's C++ runtime, so it keeps to
// what every libstdc++ has.
#include <type_traits>

#include "meshgauge/meshgauge.hpp"

namespace meshgauge {
namespace {

template <class T>
meshgauge_array array_of(Rows<T> rows) {
  constexpr int32_t kNarrow = std::is_floating_point_v<T> ? MESHGAUGE_FLOAT32 : MESHGAUGE_INT32;
  constexpr int32_t kWide = std::is_floating_point_v<T> ? MESHGAUGE_FLOAT64 : MESHGAUGE_INT64;
  return {rows.data, rows.count, rows.stride, sizeof(T) == 4 ? kNarrow : kWide};
}

template <class Real, class Index>
meshgauge_mesh mesh_of(const MeshBuffers<Real, Index>& mesh) {
  const Place& place = mesh.place;
  return {sizeof(meshgauge_mesh),
          array_of(mesh.positions),
          array_of(mesh.triangles),
          place.on_gpu,
          place.device,
          place.stream,
          place.threads,
          !mesh.validate};
}

template <class Function, class... Arguments>
Result call(Function function, const Arguments&... arguments) {
  const auto pass = [](const auto& argument) {
    if constexpr (std::is_class_v<std::remove_cvref_t<decltype(argument)>>) {
      return &argument;
    } else {
      return argument;
    }
  };
  meshgauge_result* owned = nullptr;
  const int status = function(pass(arguments)..., &owned);
  Result result(owned);
  if (status != 0) throw Failure(result);
  return result;
}

const char* const* null_terminated(Arguments& arguments) {
  arguments.push_back(nullptr);
  return arguments.data();
}

}  // namespace

template <class Real, class Index>
void MeshBuffers<Real, Index>::triangle_areas(Rows<Real> out) const {
  call(meshgauge_triangle_areas, mesh_of(*this), array_of(out));
}

template <class Real, class Index>
void MeshBuffers<Real, Index>::triangle_normals(Rows<Real> out) const {
  call(meshgauge_triangle_normals, mesh_of(*this), array_of(out));
}

template <class Real, class Index>
void MeshBuffers<Real, Index>::vertex_normals(Rows<Real> out, meshgauge_weight weight) const {
  call(meshgauge_vertex_normals, mesh_of(*this), weight, array_of(out));
}

template <class Real, class Index>
Result MeshBuffers<Real, Index>::measure(const Options& options) const {
  return call(meshgauge_measure, mesh_of(*this), options);
}

template <class Real, class Index>
SurfaceRef MeshBuffers<Real, Index>::copy_to_surface() const {
  meshgauge_surface* owned = nullptr;
  call(meshgauge_surface_copy, mesh_of(*this), &owned);
  return SurfaceRef(owned);
}

SurfaceRef open_surface(const char* path, const Options& options) {
  meshgauge_surface* owned = nullptr;
  call(meshgauge_surface_open, path, options, &owned);
  return SurfaceRef(owned);
}

Result SurfaceRef::measure(const Options& options) const {
  return call(meshgauge_surface_measure, get(), options);
}

Result SurfaceRef::diff(const SurfaceRef& other, const DiffOptions& options) const {
  return call(meshgauge_surface_diff, get(), other.get(), options);
}

Result SurfaceRef::field(const char* name, const char* weight) const {
  return call(meshgauge_surface_field, get(), name, weight);
}

Result SurfaceRef::field(const char* name, const Options& options, const char* weight) const {
  return call(meshgauge_surface_field_with, get(), name, weight, options);
}

Result SurfaceRef::sample(std::uint64_t count, std::uint64_t seed, const char* weight) const {
  return call(meshgauge_surface_sample, get(), count, seed, weight);
}

Result SurfaceRef::inspect(Arguments arguments) const {
  return call(meshgauge_surface_inspect, get(), null_terminated(arguments));
}

MadeSurface SurfaceRef::repair(Arguments arguments) const {
  meshgauge_surface* owned = nullptr;
  const Result record = call(meshgauge_surface_repair, get(), null_terminated(arguments), &owned);
  return {SurfaceRef(owned), record};
}

MadeSurface SurfaceRef::simplify(Arguments arguments) const {
  meshgauge_surface* owned = nullptr;
  const Result record = call(meshgauge_surface_simplify, get(), null_terminated(arguments), &owned);
  return {SurfaceRef(owned), record};
}

MadeSurface SurfaceRef::collision(Arguments arguments) const {
  meshgauge_surface* owned = nullptr;
  const Result record = call(meshgauge_surface_collision, get(), null_terminated(arguments), &owned);
  return {SurfaceRef(owned), record};
}

Result SurfaceRef::save_robot(const char* path, Arguments arguments) const {
  return call(meshgauge_surface_save_robot, get(), path, null_terminated(arguments));
}

Result SurfaceRef::save(const char* path, Arguments arguments) const {
  return call(meshgauge_surface_save, get(), path, null_terminated(arguments));
}

Result SurfaceRef::render(const char* path, Arguments arguments) const {
  return call(meshgauge_surface_render, get(), path, null_terminated(arguments));
}

Result SurfaceRef::sample_with(Arguments arguments) const {
  return call(meshgauge_surface_sample_with, get(), null_terminated(arguments));
}

Result SurfaceRef::query(Rows<const float> points, Arguments arguments) const {
  return call(meshgauge_surface_query, get(), array_of(points), null_terminated(arguments));
}

Result SurfaceRef::query(Rows<const double> points, Arguments arguments) const {
  return call(meshgauge_surface_query, get(), array_of(points), null_terminated(arguments));
}

Result SurfaceRef::grid(Arguments arguments) const {
  return call(meshgauge_surface_grid, get(), null_terminated(arguments));
}

meshgauge_mesh SurfaceRef::arrays() const {
  meshgauge_mesh mesh{sizeof mesh};
  call(meshgauge_surface_arrays, get(), &mesh);
  return mesh;
}

Result measure_file(const char* path, const Options& options) {
  return call(meshgauge_measure_file, path, options);
}

Result duplicates(Arguments arguments) { return call(meshgauge_duplicates, null_terminated(arguments)); }

template struct MeshBuffers<float, std::int32_t>;
template struct MeshBuffers<float, std::uint32_t>;
template struct MeshBuffers<float, std::int64_t>;
template struct MeshBuffers<float, std::uint64_t>;
template struct MeshBuffers<double, std::int32_t>;
template struct MeshBuffers<double, std::uint32_t>;
template struct MeshBuffers<double, std::int64_t>;
template struct MeshBuffers<double, std::uint64_t>;

}  // namespace meshgauge
