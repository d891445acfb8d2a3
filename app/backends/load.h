// From bytes to a Surface, written once for every executor.
#pragma once

#include "app/backends/backend.h"
#include "io/flat_asset.h"
#include "mesh/locality.h"
#include "mesh/surface/surface.h"
#include "mesh/triangulate.h"
#include "mesh/weld.h"

namespace meshgauge {

template <class Executor>
void add_colours(Executor& executor, FileColours colours, MeshOf<Executor>& mesh) {
  // tinyobjloader may count the vertices differently.
  if (!colours.of_vertices.empty()) colours.of_vertices.resize(mesh.positions.size(), {});
  mesh.colours = {executor.adopt(std::move(colours.of_vertices))};
  mesh.face_colours = {executor.adopt(std::move(colours.of_faces))};
}

// read_mesh() comes from the executor's namespace.
template <class Executor>
std::unique_ptr<Surface<Executor>> load_surface(Executor& executor, const Input& input,
                                                const LoadOptions& options, Needs needed,
                                                Timeline& timeline) {
  const ReadOptions reading = options.reading_for(needed);
  auto mesh = read_mesh(executor, input, reading, timeline);
  mesh.info.warnings.merge(input.warnings);
  complete_unit(*input.format, options, mesh.info);
  if (!mesh.info.up) mesh.info.up = input.format->up;
  mesh.info.is_up_defined = input.format->defines_up;
  if (reading.reads_asset()) complete_asset(input, reading, mesh.positions.size(), mesh.info);
  if constexpr (OnHost<Executor>) refuse_if_too_scattered_to_spill(view_of(mesh));
  stage_barrier(executor);
  const bool notes_file_order = (needed & needs::kFileOrder) != 0;
  triangulate(executor, mesh, notes_file_order);
  stage_barrier(executor);
  timeline.lap("triangulate");
  if (options.strict) refuse_warnings(mesh.info.warnings.sorted());
  apply_units(executor, mesh, options.units);
  if (reading.keep_colours && input.format->read_colours != nullptr)
    add_colours(executor, input.format->read_colours(input, executor.workers()), mesh);
  index_vertex_channels(executor, mesh);
  Welding<Executor> welding{options.welds(*input.format, mesh.info.is_soup)};
  if (welding.was_done) {
    auto numbers = weld(executor, mesh);
    if (notes_file_order && !numbers.empty()) mesh.info.welded_numbers = download_vector(executor, numbers);
    if ((needed & needs::kWeldedNumbers) != 0) welding.numbers = std::move(numbers);
    if constexpr (OnHost<Executor>) refuse_if_too_scattered_to_spill(view_of(mesh));
    timeline.lap("weld");
  }
  return std::make_unique<Surface<Executor>>(executor, std::move(mesh), needed, std::move(welding));
}

}  // namespace meshgauge
