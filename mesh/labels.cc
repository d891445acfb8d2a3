#include "mesh/labels.h"

namespace meshgauge {

void Labels::begin(std::string_view name, size_t first_triangle) {
  end(first_triangle);
  open_name_ = name;
}

void Labels::end(size_t triangle_count) {
  MG_ASSERT(triangle_count >= open_first_);
  if (triangle_count == open_first_) return;
  uint32_t number = kNone;
  if (!open_name_.empty()) {
    const auto [entry, is_new] = numbers_.try_emplace(open_name_, static_cast<uint32_t>(names_.size()));
    if (is_new) names_.push_back(open_name_);
    number = entry->second;
  }
  if (runs_.empty() || runs_.back().name != number) {
    runs_.push_back({static_cast<uint32_t>(open_first_), number});
  }
  open_first_ = triangle_count;
}

uint32_t Labels::name_of(size_t triangle) const {
  return runs_.empty() ? kNone : LabelRuns{runs_.data(), runs_.size()}.name_of(triangle);
}

}  // namespace meshgauge
