// Computes a table and hands it to a sink in pieces.
#pragma once

#include "algorithms/tables/fields.h"

namespace meshgauge {

template <class Executor>
Warnings tabulate(Surface<Executor>& surface, const TableRequest& request, TableSink& sink,
                  Timeline& timeline) {
  Executor& executor = surface.executor();
  const auto& mesh = surface.mesh();
  const auto& welded_numbers = surface.welding().numbers;
  constexpr size_t kRowsAtOnce = size_t{1} << 20;
  const size_t width = request.columns().size();
  const bool is_vertex = request.kind() == RowKind::kVertex;
  const bool unwelds = is_vertex && request.in_file_order && !welded_numbers.empty();
  size_t rows = request.in_file_order ? mesh.info.faces : mesh.triangles.size();
  if (is_vertex) rows = unwelds ? welded_numbers.size() : mesh.positions.size();
  surface.expect(needs::kStars | needs::kEdges | needs::kShells);
  FieldWriter<Executor> writer(surface, request, rows, unwelds ? welded_numbers.data() : nullptr);
  const auto table = writer.write();
  surface.expect(0);
  timeline.lap("compute");
  sink.begin(rows, request.with_mesh ? download_mesh(executor, mesh) : HostMesh());
  timeline.lap("write");
  for (size_t first = 0; first < rows; first += kRowsAtOnce) {
    const auto piece =
        executor.download(table.data() + first * width, lesser(kRowsAtOnce, rows - first) * width);
    timeline.lap("compute");
    sink.add(piece);
    timeline.lap("write");
  }
  return writer.warnings();
}

}  // namespace meshgauge
