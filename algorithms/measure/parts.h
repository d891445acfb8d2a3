// Totals for each object, group, material or component.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/measure/report.h"
#include "core/exec/reduce_by_key.h"
#include "mesh/surface/surface.h"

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

// A key is one more than the number of a name. 0 is for none.
struct KeyByLabel {
  static constexpr const char* kName = "label_triangles";
  LabelRuns labels;
  uint64_t* keys;

  MG_HD void operator()(size_t triangle) const { keys[triangle] = labels.name_of(triangle) + 1U; }
};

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
      if (kind == PartKind::kMaterial) part.emission = info.emission_of(name);
      if (part.emission) part.power = total.area * exitance(*part.emission);
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

// Volumes are taken about one point, so that those of the parts add up to that of the whole.
template <class Executor>
std::vector<PartReport> measure_parts(Surface<Executor>& surface, PartKind kind) {
  Executor& executor = surface.executor();
  const PackedView& view = surface.view();
  const MeshInfo& info = surface.mesh().info;
  auto keys = executor.template allocate<uint64_t>(view.triangle_count);
  size_t largest_key = view.vertex_count;
  if (kind == PartKind::kComponent) {
    executor.for_each(keys.size(), KeyByShell{view, surface.shells().sets(), keys.data()});
  } else {
    const Labels& labels = labels_of(info, kind);
    const auto runs = executor.upload(std::span(labels.runs()));
    executor.for_each(keys.size(), KeyByLabel{{runs.data(), runs.size()}, keys.data()});
    largest_key = labels.names().size();
  }
  const auto parts = reduce_by_key(executor, std::move(keys), numbered(executor, view.triangle_count),
                                   bits_for(largest_key + 1), SumParts{view, surface.box().center()});
  return describe_parts(info, kind, executor.download(parts.keys.data(), parts.keys.size()),
                        executor.download(parts.totals.data(), parts.totals.size()));
}

}  // namespace meshgauge
