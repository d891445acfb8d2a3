// Small pictures of the meshes that most need them, for the collection's page.
#pragma once

#include <set>

#include "app/batch/batch.h"
#include "cli/page/collection_rows.h"
#include "cli/page/page_file.h"

namespace meshgauge::cli {

class Thumbnails {
 public:
  Thumbnails(size_t most, std::optional<UpAxis> up, std::optional<std::string> asset_root)
      : most_(most), up_(up), asset_root_(std::move(asset_root)) {}

  // Call for each row, in order.
  void offer(const Json& record, const CollectionRow& row);

  // Adds the list `thumbnails`: a row's number, and a PNG or else why there is none.
  void draw(Engine& engine, PageFile& page) const;

 private:
  struct Wish {
    uint32_t troubles;
    size_t row;
    std::string path;
    std::optional<uint64_t> bytes;
    const Format* format;
    bool shows_defects;
    std::string difference;  // The picture that `diff` has drawn, if any.

    bool operator<(const Wish& other) const {
      return std::pair(other.troubles, row) < std::pair(troubles, other.row);
    }
  };

  Json picture_of(const Wish& wish, const Job& job, Engine& engine, const JobResources& resources) const;

  size_t most_;
  std::optional<UpAxis> up_;
  std::optional<std::string> asset_root_;
  size_t rows_ = 0;
  std::set<Wish> wishes_;  // The gravest first.
};

}  // namespace meshgauge::cli
