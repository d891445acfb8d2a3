// Points on the surface, by area or by emitted power.
#pragma once

#include "core/exec/select.h"
#include "core/geometry/random.h"
#include "mesh/table.h"
#include "mesh/view.h"

namespace meshgauge {

// A triangle's weight per unit area.
struct WeightPerArea {
  LabelRuns materials{};
  const double* exitances = nullptr;  // By material. Null to weight by area alone.

  MG_HD double of(size_t triangle) const {
    if (exitances == nullptr) return 1;
    const uint32_t material = materials.name_of(triangle);
    return material == kNone ? 0 : exitances[material];
  }
};

struct SumWeights {
  using Total = Series;
  static constexpr const char* kName = "sum_weights";
  PackedView mesh;
  WeightPerArea density;

  MG_HD double weight(size_t triangle) const {
    return facet_of(mesh, triangle).area() * density.of(triangle);
  }
  MG_HD void operator()(size_t triangle, Series& series) const { series.add(weight(triangle)); }
};

template <class Executor>
class TriangleWeights {
 public:
  // Throws if all are zero.
  TriangleWeights(Executor& executor, const PackedView& mesh, const MeshInfo& info, SampleWeight kind)
      : weights_{mesh, {}} {
    if (kind == SampleWeight::kEmission) {
      std::vector<double> exitances;
      for (const std::string& name : info.materials.names()) {
        exitances.push_back(exitance(info.emission_of(name).value_or(Vec3{})));
      }
      exitances.push_back(0);  // So that the array is never null.
      runs_ = executor.upload(std::span(info.materials.runs()));
      exitances_ = executor.template upload<double>(exitances);
      weights_.density = {{runs_.data(), runs_.size()}, exitances_.data()};
    }
    total_ = executor.reduce(mesh.triangle_count, weights_).sum;
    if (total_ > 0) return;
    throw Error(ErrorCode::kEmpty,
                kind == SampleWeight::kArea
                    ? "the mesh has no area to sample"
                    : "the mesh has no emitter: no triangle's material has Ke or an emissive factor");
  }

  const SumWeights& weights() const { return weights_; }
  double total() const { return total_; }

 private:
  BufferOf<Executor, Labels::Run> runs_;
  BufferOf<Executor, double> exitances_;
  SumWeights weights_;
  double total_ = 0;
};

// The cumulative table holds integers that add up to about 2^62. Their sums are exact, so even the last of a
// billion triangles gets its share to nine digits.
struct AccumulateShares {
  using Total = Count;
  static constexpr const char* kName = "accumulate_shares";
  SumWeights weights;
  double total;
  uint64_t* before = nullptr;

  MG_HD void operator()(size_t triangle, Count& sum) const {
    sum.value += static_cast<uint64_t>(weights.weight(triangle) / total * 0x1p62);
  }
  MG_HD void emit(size_t triangle, Count earlier) const { before[triangle] = earlier.value; }
};

// A guide table (Chen and Asau, 1974) narrows the search for a share to a few entries.
struct ShareTable {
  static constexpr const char* kName = "guide_table";
  const uint64_t* before;
  size_t triangles;
  uint32_t* guide;
  int shift;

  MG_HD size_t search(size_t first, size_t end, uint64_t share) const {
    return partition_point(first + 1, end, [&](size_t triangle) { return before[triangle] <= share; }) - 1;
  }
  MG_HD void operator()(size_t entry) const {
    guide[entry] = static_cast<uint32_t>(search(0, triangles, uint64_t{entry} << shift));
  }
  MG_HD size_t triangle_of(uint64_t share) const {
    return search(guide[share >> shift], guide[(share >> shift) + 1] + size_t{1}, share);
  }
};

struct alignas(16) Sample {
  Vec3 position;
  Vec3 normal;
  double triangle;
  double pdf;
};

struct DrawSamples {
  static constexpr const char* kName = "sample";
  SumWeights weights;
  double total_weight;
  ShareTable table;
  uint64_t total_shares;
  uint64_t seed;
  uint64_t first;
  Sample* samples;

  MG_HD void operator()(size_t index) const {
    const uint64_t draw = 3 * (first + index);
    const size_t triangle = table.triangle_of(multiply_high(random_bits(seed, draw), total_shares));
    const Facet facet = facet_of(weights.mesh, triangle);
    samples[index] = {facet.at(random_in_triangle(seed, draw + 1)), normalized(facet.scaled_normal()),
                      static_cast<double>(triangle), weights.density.of(triangle) / total_weight};
  }
};

template <class Executor>
class Sampler {
 public:
  Sampler(Executor& executor, const PackedView& mesh, const MeshInfo& info, SampleWeight kind)
      : executor_(executor),
        weights_(executor, mesh, info, kind),
        before_(executor.template allocate<uint64_t>(mesh.triangle_count)) {
    const AccumulateShares accumulate{weights_.weights(), weights_.total(), before_.data()};
    const auto scan = executor.scan(before_.size(), accumulate);
    executor.emit(scan, accumulate);
    total_shares_ = scan.total.value;
    const int shift = 63 - bits_for(before_.size());
    guide_ = executor.template allocate<uint32_t>((total_shares_ >> shift) + 2);
    table_ = {before_.data(), before_.size(), guide_.data(), shift};
    executor.for_each(guide_.size(), table_);
  }

  // Samples `first` to `first + count` of the seed's endless sequence.
  void draw(uint64_t seed, uint64_t first, size_t count, Sample* samples) {
    executor_.for_each(count, DrawSamples{weights_.weights(), weights_.total(), table_, total_shares_, seed,
                                          first, samples});
  }

 private:
  Executor& executor_;
  TriangleWeights<Executor> weights_;
  BufferOf<Executor, uint64_t> before_;
  BufferOf<Executor, uint32_t> guide_;
  ShareTable table_{};
  uint64_t total_shares_ = 0;
};

}  // namespace meshgauge
