// A sum of one hash per triangle, so the order of faces and the numbering of vertices don't matter.
#pragma once

#include "analysis/view.h"
#include "core/report.h"
#include "geometry/hash.h"

namespace meshgauge {

template <class View>
struct HashVertices {
  static constexpr const char* kName = "hash_positions";
  View mesh;
  uint64_t* hashes;

  MG_HD void operator()(size_t vertex) const { hashes[vertex] = hash_position(mesh.position(vertex)); }
};

template <class View>
struct SumTriangleHashes {
  using Total = Fingerprint;
  static constexpr const char* kName = "fingerprint";
  View mesh;
  const uint64_t* hashes;

  static MG_HD uint64_t hash_edge(uint64_t from, uint64_t to) { return mix(from + kGoldenRatioBits * to); }

  MG_HD void operator()(size_t index, Fingerprint& total) const {
    const Triangle triangle = mesh.triangle(index);
    const uint64_t a = hashes[triangle.a];
    const uint64_t b = hashes[triangle.b];
    const uint64_t c = hashes[triangle.c];
    // The three directed edges are the same from any first corner, and differ if the triangle is flipped.
    const uint64_t ab = hash_edge(a, b);
    const uint64_t bc = hash_edge(b, c);
    const uint64_t ca = hash_edge(c, a);
    total.merge({mix(ab + bc + ca), mix((ab ^ bc ^ ca) + kGoldenRatioBits)});
  }
};

template <class Executor, class View>
Fingerprint fingerprint_of(Executor& executor, const View& mesh) {
  auto hashes = executor.template allocate<uint64_t>(mesh.vertex_count);
  executor.for_each(mesh.vertex_count, HashVertices<View>{mesh, hashes.data()});
  return executor.reduce(mesh.triangle_count, SumTriangleHashes<View>{mesh, hashes.data()});
}

}  // namespace meshgauge
