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

  // The first few of a group of duplicates come before other files with the same troubles.
  void favour(std::span<const size_t> rows);

  // Adds the list `thumbnails`: a row's number, and a PNG or else why there is none.
  void draw(Engine& engine, PageFile& page) const;

 private:
  static constexpr size_t kFavouredInAGroup = 8;

  struct Wish {
    uint32_t troubles;
    size_t row;
    std::string path;
    std::optional<uint64_t> bytes;
    const Format* format;
    bool shows_defects;
    std::string difference;   // The picture that `diff` has drawn, if any.
    size_t group = SIZE_MAX;  // The first row among its duplicates.

    bool operator<(const Wish& other) const {
      return std::tuple(other.troubles, group, row) < std::tuple(troubles, other.group, other.row);
    }
  };

  void keep(Wish wish);
  Json picture_of(const Wish& wish, const Job& job, Engine& engine, const JobResources& resources) const;

  size_t most_;
  std::optional<UpAxis> up_;
  std::optional<std::string> asset_root_;
  size_t rows_ = 0;
  std::set<Wish> wishes_;                   // The gravest first.
  std::map<size_t, Wish> may_be_favoured_;  // By row.
};

}  // namespace meshgauge::cli
