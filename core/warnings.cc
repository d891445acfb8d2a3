#include "core/warnings.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace meshgauge {

Warning too_crowded(const std::string& result) {
  return {"work_limit",
          result + " is missing: so many triangles crowd together that finding it would take quadratic time"};
}

bool is_warning_of_loss(std::string_view code) {
  static constexpr auto kCodes = std::to_array<std::string_view>({"bodies_fused",
                                                                  "cavities_filled",
                                                                  "dropped",
                                                                  "free_form",
                                                                  "ignored_element",
                                                                  "inertial_guessed",
                                                                  "missing_endsolid",
                                                                  "missing_faces",
                                                                  "missing_joint",
                                                                  "missing_material_library",
                                                                  "missing_mesh",
                                                                  "missing_points",
                                                                  "missing_texture",
                                                                  "mixed_units",
                                                                  "modifier_left_out",
                                                                  "no_colors",
                                                                  "not_cut",
                                                                  "precision_lost",
                                                                  "side_file_outside",
                                                                  "stale_parts",
                                                                  "target_not_reached",
                                                                  "texture_left_out",
                                                                  "thin_walls",
                                                                  "unit_assumed",
                                                                  "volume_changed",
                                                                  "work_limit",
                                                                  "wrong_count"});
  return std::ranges::count(kCodes, code) > 0;
}

void Warnings::add(Warning warning) {
  const auto known = std::ranges::find(entries_, warning.code, &Warning::code);
  if (known == entries_.end()) {
    entries_.push_back(std::move(warning));
  } else {
    known->count += warning.count;
  }
}

void Warnings::merge(const Warnings& later) {
  for (const Warning& warning : later.entries_) add(warning);
}

bool Warnings::repeat(std::string_view code) {
  const auto known = std::ranges::find(entries_, code, &Warning::code);
  if (known != entries_.end()) ++known->count;
  return known != entries_.end();
}

std::vector<Warning> Warnings::sorted() const {
  std::vector<Warning> list = entries_;
  std::ranges::sort(
      list, {}, [](const Warning& each) { return std::tuple(each.line.value_or(UINT64_MAX), each.code); });
  return list;
}

}  // namespace meshgauge
