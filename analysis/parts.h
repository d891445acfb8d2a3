// Totals for each object, group, material or component.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/components.h"
#include "analysis/reduce_by_key.h"
#include "core/report.h"

namespace meshgauge {

struct PartTotal {
  uint32_t first_triangle = kNone;
  uint32_t triangles = 0;
  double area = 0;
  double scaled_volume = 0;
  Box bounds;

  MG_HD void merge(const PartTotal& other) {
    first_triangle = lesser(first_triangle, other.first_triangle);
    triangles += other.triangles;
    area += other.area;
    scaled_volume += other.scaled_volume;
    bounds.merge(other.bounds);
  }
};

struct SumParts {
  using Total = PartTotal;
  static constexpr const char* kName = "parts";
  PackedView mesh;
  Vec3 origin;

  MG_HD void operator()(size_t triangle, PartTotal& total) const {
    const Facet facet = facet_of(mesh, triangle);
    total.merge(
        {static_cast<uint32_t>(triangle), 1, facet.area(), facet.scaled_volume(origin), facet.bounds()});
  }
};

// The runs of a Labels, in the executor's memory.
struct LabelRuns {
  const Labels::Run* runs;
  size_t count;

  MG_HD uint32_t name_of(size_t triangle) const {
    return runs[first_failing(0, count, [&](size_t run) { return runs[run].first_triangle <= triangle; }) - 1]
        .name;
  }
};

// A key is one more than the number of a name or of a component's least vertex. 0 is for none.
struct KeyByLabel {
  static constexpr const char* kName = "label_triangles";
  LabelRuns labels;
  uint64_t* keys;

  MG_HD void operator()(size_t triangle) const { keys[triangle] = labels.name_of(triangle) + 1U; }
};

struct KeyByComponent {
  static constexpr const char* kName = "label_components";
  PackedView mesh;
  DisjointSets sets;
  uint64_t* keys;

  MG_HD void operator()(size_t index) const {
    const Triangle triangle = mesh.triangle(index);
    keys[index] = triangle.collapsed() ? 0 : sets.find(triangle.a) + 1U;
  }
};

// What a diffuse emitter sends out per unit area: pi times its Rec. 709 luminance.
inline double exitance(Vec3 emission) { return kPi * dot(emission, {0.2126, 0.7152, 0.0722}); }

inline const Labels& labels_of(const MeshInfo& info, PartKind kind) {
  if (kind == PartKind::kObject) return info.objects;
  return kind == PartKind::kGroup ? info.groups : info.materials;
}

inline std::vector<PartReport> describe_parts(const MeshInfo& info, PartKind kind,
                                              std::span<const uint64_t> keys,
                                              std::span<const PartTotal> totals) {
  std::vector<std::pair<uint32_t, size_t>> order;
  for (size_t index = 0; index < keys.size(); ++index) {
    if (kind != PartKind::kComponent || keys[index] != 0) {
      order.emplace_back(totals[index].first_triangle, index);
    }
  }
  std::ranges::sort(order);
  std::vector<PartReport> parts;
  parts.reserve(order.size());
  for (const auto& [first_triangle, index] : order) {
    const PartTotal& total = totals[index];
    PartReport part{std::nullopt, total.triangles, total.area, total.scaled_volume / 6, total.bounds};
    if (kind == PartKind::kComponent) {
      part.name = std::to_string(parts.size());
    } else if (keys[index] != 0) {
      const std::string& name = labels_of(info, kind).names()[keys[index] - 1];
      part.name = name;
      const auto emitter = info.emissions.find(name);
      if (kind == PartKind::kMaterial && emitter != info.emissions.end()) {
        part.emission = emitter->second;
        part.power = total.area * exitance(emitter->second);
      }
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

// Volumes are taken about `origin`, so that those of the parts add up to that of the whole.
template <class Executor, template <class> class Buffer>
std::vector<PartReport> measure_parts(Executor& executor, const Mesh<Buffer>& mesh, PartKind kind,
                                      Vec3 origin) {
  const PackedView view = view_of(mesh);
  auto keys = executor.template allocate<uint64_t>(view.triangle_count);
  size_t largest_key = view.vertex_count;
  if (kind == PartKind::kComponent) {
    auto components = find_components(executor, view);
    executor.for_each(keys.size(), KeyByComponent{view, components.sets(), keys.data()});
  } else {
    const Labels& labels = labels_of(mesh.info, kind);
    const auto runs = executor.upload(std::span(labels.runs()));
    executor.for_each(keys.size(), KeyByLabel{{runs.data(), runs.size()}, keys.data()});
    largest_key = labels.names().size();
  }
  const auto parts = reduce_by_key(executor, std::move(keys), numbered(executor, view.triangle_count),
                                   bits_for(largest_key + 1), SumParts{view, origin});
  return describe_parts(mesh.info, kind, executor.download(parts.keys.data(), parts.keys.size()),
                        executor.download(parts.totals.data(), parts.totals.size()));
}

}  // namespace meshgauge
