// A sum of one hash per triangle, so the order of faces and the numbering of vertices don't matter.
#pragma once

#include "algorithms/measure/request.h"
#include "core/geometry/hash.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct Fingerprint {
  uint64_t high = 0;
  uint64_t low = 0;

  MG_HD void merge(const Fingerprint& other) {
    high += other.high;
    low += other.low;
  }
  bool operator==(const Fingerprint&) const = default;

  std::string hex() const;
};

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

struct FingerprintSection {
  // Any rounding would change it, so a baseline doesn't hold a mesh to it.
  static constexpr Field kField{.name = "fingerprint",
                                .meaning = "The same for the same triangles, in any order and numbering.",
                                .is_compared = false,
                                .pattern = "^[0-9a-f]{32}$"};
  static constexpr Needs kNeeds = 0;

  Fingerprint value;

  void describe(FieldSink& out) const { out.add(kField, value.hex()); }

  template <class Executor, class View>
  static FingerprintSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    Executor& executor = surface.executor();
    const View& mesh = surface.view();
    auto hashes = executor.template allocate<uint64_t>(mesh.vertex_count);
    executor.for_each(mesh.vertex_count, HashVertices<View>{mesh, hashes.data()});
    return {executor.reduce(mesh.triangle_count, SumTriangleHashes<View>{mesh, hashes.data()})};
  }
};

}  // namespace meshgauge
