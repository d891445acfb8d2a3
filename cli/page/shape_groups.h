// The duplicates among a page's files, if their records have signatures.
#pragma once

#include "app/operations/duplicates.h"

namespace meshgauge::cli {

class ShapeGroups {
 public:
  // Call for each row, in order.
  void offer(const Json& record);

  // The rows of each group, as `duplicates` finds them by default.
  std::vector<std::vector<size_t>> find(Engine& engine, const std::optional<std::string>& asset_root);

 private:
  ShapeCollection collection_;
  std::vector<size_t> rows_;  // Of the collection's files.
  size_t row_count_ = 0;
  size_t missing_ = 0;
};

}  // namespace meshgauge::cli
