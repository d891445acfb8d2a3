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
template <class Weights>
struct AccumulateShares {
  using Total = Count;
  static constexpr const char* kName = "accumulate_shares";
  Weights weights;
  double total;
  uint64_t* before = nullptr;

  MG_HD void operator()(size_t item, Count& sum) const {
    sum.value += static_cast<uint64_t>(weights.weight(item) / total * 0x1p62);
  }
  MG_HD void emit(size_t item, Count earlier) const { before[item] = earlier.value; }
};

// A guide table (Chen and Asau, 1974) narrows the search for a share to a few entries.
struct ShareTable {
  static constexpr const char* kName = "guide_table";
  const uint64_t* before;
  size_t items;
  uint64_t total;
  uint32_t* guide;
  int shift;

  MG_HD size_t search(size_t first, size_t end, uint64_t share) const {
    return partition_point(first + 1, end, [&](size_t item) { return before[item] <= share; }) - 1;
  }
  MG_HD void operator()(size_t entry) const {
    guide[entry] = static_cast<uint32_t>(search(0, items, uint64_t{entry} << shift));
  }

  // For 64 random bits. Each item comes up in proportion to its weight.
  MG_HD size_t item_for(uint64_t bits) const {
    const uint64_t share = multiply_high(bits, total);
    return search(guide[share >> shift], guide[(share >> shift) + 1] + size_t{1}, share);
  }
};

template <class Executor>
class BuiltShareTable {
 public:
  // `total` is the sum of weights.weight(item), and must not be 0.
  template <class Weights>
  BuiltShareTable(Executor& executor, size_t items, const Weights& weights, double total)
      : before_(executor.template allocate<uint64_t>(items)) {
    const AccumulateShares<Weights> accumulate{weights, total, before_.data()};
    const auto scan = executor.scan(items, accumulate);
    executor.emit(scan, accumulate);
    const int shift = 63 - bits_for(items);
    guide_ = executor.template allocate<uint32_t>((scan.total.value >> shift) + 2);
    table_ = {before_.data(), items, scan.total.value, guide_.data(), shift};
    executor.for_each(guide_.size(), table_);
  }

  const ShareTable& view() const { return table_; }

 private:
  BufferOf<Executor, uint64_t> before_;
  BufferOf<Executor, uint32_t> guide_;
  ShareTable table_{};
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
  uint64_t seed;
  uint64_t first;
  Sample* samples;

  MG_HD void operator()(size_t index) const {
    const uint64_t draw = 3 * (first + index);
    const size_t triangle = table.item_for(random_bits(seed, draw));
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
        table_(executor, mesh.triangle_count, weights_.weights(), weights_.total()) {}

  // Samples `first` to `first + count` of the seed's endless sequence.
  void draw(uint64_t seed, uint64_t first, size_t count, Sample* samples) {
    executor_.for_each(
        count, DrawSamples{weights_.weights(), weights_.total(), table_.view(), seed, first, samples});
  }

 private:
  Executor& executor_;
  TriangleWeights<Executor> weights_;
  BuiltShareTable<Executor> table_;
};

}  // namespace meshgauge
