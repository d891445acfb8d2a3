#include "io/formats/points/points.h"

#include "io/bytes/archive/zip.h"
#include "io/head.h"
#include "io/readers.h"

namespace meshgauge {
namespace {

// The array that `sample` calls so, or else the only one.
Source points_in_npz(const Source& zip) {
  const std::vector<ZipEntry> arrays = read_zip_directory(zip);
  const auto found =
      arrays.size() == 1 ? arrays.begin() : std::ranges::find(arrays, "points.npy", &ZipEntry::name);
  if (found == arrays.end() || !found->name.ends_with(".npy")) {
    throw Error(ErrorCode::kNotAMesh, "the archive has no array named 'points'");
  }
  return open_zip_entry(zip, *found)->hold_rest();
}

ListedPoints read_list(const Input& input, bool keeps_rows) {
  const std::string head = input.source.peek(0, 6);
  if (starts_like_zip(head)) return {read_npy_points(points_in_npz(input.source))};
  if (head == "\x93NUMPY") return {read_npy_points(input.source)};
  const bool is_scan = has_extension(plain_name(input.path), ".xyz .pts .xyzn .xyzrgb ");
  return read_csv_points(input.source, {.is_scan = is_scan, .keeps_rows = keeps_rows});
}

HostMesh read_cloud(const Input& input, const ReadOptions& /*options*/, Workers& /*workers*/) {
  ListedPoints list = read_list(input, false);
  HostMesh cloud{std::move(list.positions)};
  cloud.info.unit = list.unit;
  finish_mesh(cloud);
  return cloud;
}

}  // namespace

constexpr Format kPointListFormat{.name = "points",
                                  .title = "a list of points",
                                  .extensions = ".npy .npz .csv .tsv .txt .xyz .pts .xyzn .xyzrgb ",
                                  .read = read_cloud};

bool is_named_as_point_list(std::string_view path) {
  return has_extension(plain_name(path), kPointListFormat.extensions);
}

bool holds_mesh(const Input& input) {
  const std::string head = input.source.peek(0, 4096);
  const Format* format = format_of_content(head);
  const std::string_view text = without_leading_comments(head);
  return (format != nullptr && format != &kObjFormat) || starts_like_obj(text);
}

HostBuffer<Vec3> read_point_list(const Input& input, std::optional<double>* unit) {
  ListedPoints list = read_list(input, true);
  if (unit != nullptr) *unit = list.unit;
  return std::move(list.positions);
}

}  // namespace meshgauge
