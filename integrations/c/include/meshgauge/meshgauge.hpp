// meshgauge's C++ interface, for C++17 and later. It needs no CUDA header and no nvcc: link libmeshgauge.a.
// The promises of meshgauge.h hold here too, except that a failure is thrown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "meshgauge/meshgauge.h"

#pragma GCC visibility push(default)
namespace meshgauge {

class Result {
 public:
  explicit Result(meshgauge_result* owned) : result_(owned, meshgauge_result_free) {}

  // The report, as the command line prints it.
  const char* json() const { return meshgauge_result_json(result_.get()); }

  // A number or flag by its dotted name, such as "area.total". NaN if it is null or missing.
  double operator[](const char* field) const { return meshgauge_result_number(result_.get(), field); }

  // Of a table.
  std::size_t rows() const { return meshgauge_result_rows(result_.get()); }
  std::size_t columns() const { return meshgauge_result_columns(result_.get()); }
  const double* values() const { return meshgauge_result_values(result_.get()); }

  // Of a picture: its rows from the top down, with a byte each for red, green and blue.
  const std::uint8_t* pixels() const { return meshgauge_result_pixels(result_.get()); }

  // Of `render --views`: the layer "color", "depth", "normal" or "mask".
  const void* views(const char* layer) const { return meshgauge_result_views(result_.get(), layer); }

  const meshgauge_result* get() const { return result_.get(); }

 private:
  std::shared_ptr<meshgauge_result> result_;
};

class Failure : public std::runtime_error {
 public:
  explicit Failure(const Result& result)
      : std::runtime_error(meshgauge_result_error_message(result.get())), result_(result) {}

  const char* code() const { return meshgauge_result_error_code(result_.get()); }
  std::uint64_t line() const { return meshgauge_result_error_line(result_.get()); }  // 0 for none.

 private:
  Result result_;
};

// Zeroed, with its size filled in.
struct Options : meshgauge_options {
  Options() : meshgauge_options{} { struct_size = sizeof(meshgauge_options); }
};

struct DiffOptions : meshgauge_diff_options {
  DiffOptions() : meshgauge_diff_options{} { struct_size = sizeof(meshgauge_diff_options); }
};

// Rows of three numbers, or of one for areas, in memory that the caller owns.
template <class T>
struct Rows {
  T* data = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;  // Bytes from one row to the next. 0 if they are packed.
};

// A command's options, as its command line spells them: {"--max-hole", "100"}.
using Arguments = std::vector<const char*>;

struct MadeSurface;

// A mesh that stays loaded, and keeps what has been worked out about it. Copies of it share that.
class SurfaceRef {
 public:
  explicit SurfaceRef(meshgauge_surface* owned) : surface_(owned, meshgauge_surface_free) {}

  Result measure(const Options& options = {}) const;
  Result diff(const SurfaceRef& other, const DiffOptions& options = {}) const;

  // Tables: a field of `meshgauge export`, such as "vertex.normal", and the rows of `meshgauge sample`.
  // `weight` is as their --weight.
  Result field(const char* name, const char* weight = nullptr) const;
  Result field(const char* name, const Options& options, const char* weight = nullptr) const;
  Result sample(std::uint64_t count, std::uint64_t seed = 0, const char* weight = nullptr) const;

  // These do what their commands do. meshgauge.h says what each result holds.
  Result inspect(Arguments arguments = {}) const;
  MadeSurface repair(Arguments arguments = {}) const;
  MadeSurface simplify(Arguments arguments) const;
  MadeSurface collision(Arguments arguments = {}) const;
  Result save_robot(const char* path, Arguments arguments = {}) const;
  Result save(const char* path, Arguments arguments = {}) const;
  Result render(const char* path = nullptr, Arguments arguments = {}) const;
  Result sample_with(Arguments arguments) const;
  Result query(Rows<const float> points, Arguments arguments = {}) const;
  Result query(Rows<const double> points, Arguments arguments = {}) const;
  Result grid(Arguments arguments) const;

  // Its own positions and triangles, on its device. They are read-only, and live as long as the surface.
  meshgauge_mesh arrays() const;

  meshgauge_surface* get() const { return surface_.get(); }

 private:
  std::shared_ptr<meshgauge_surface> surface_;
};

struct MadeSurface {
  SurfaceRef surface;
  Result record;
};

// Where the arrays are, and so where the work runs.
struct Place {
  static Place host(unsigned threads = 0) { return {false, 0, nullptr, threads}; }
  static Place gpu(int device, CUstream_st* stream = nullptr) { return {true, device, stream, 0}; }

  bool on_gpu = false;
  int device = 0;
  CUstream_st* stream = nullptr;
  unsigned threads = 0;
};

// Real is float or double. Index is a signed or unsigned integer of 32 or 64 bits.
template <class Real, class Index>
struct MeshBuffers {
  Rows<const Real> positions;
  Rows<const Index> triangles;
  Place place = Place::host();
  bool validate = true;  // Without it, an index out of range is undefined behaviour.

  // Each `out` has a row for each triangle or vertex, in the same place as the mesh.
  void triangle_areas(Rows<Real> out) const;
  void triangle_normals(Rows<Real> out) const;
  void vertex_normals(Rows<Real> out, meshgauge_weight weight = MESHGAUGE_BY_AREA) const;

  Result measure(const Options& options = {}) const;

  // The buffers may change or go once this returns.
  SurfaceRef copy_to_surface() const;
};

Result measure_file(const char* path, const Options& options = {});
SurfaceRef open_surface(const char* path, const Options& options = {});

// The arguments have the paths too.
Result duplicates(Arguments arguments);

}  // namespace meshgauge
#pragma GCC visibility pop
