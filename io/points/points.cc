#include "io/points/points.h"

#include "io/archive/zip.h"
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

HostMesh read_cloud(const Input& input, const ReadOptions& /*options*/, Workers& /*workers*/) {
  HostMesh cloud{read_point_list(input)};
  finish_mesh(cloud);
  return cloud;
}

}  // namespace

constexpr Format kPointListFormat{.name = "points",
                                  .title = "a list of points",
                                  .extensions = ".npy .npz .csv .tsv .txt .xyz ",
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

HostBuffer<Vec3> read_point_list(const Input& input) {
  const std::string head = input.source.peek(0, 6);
  if (starts_like_zip(head)) return read_npy_points(points_in_npz(input.source));
  return head == "\x93NUMPY" ? read_npy_points(input.source) : read_csv_points(input.source);
}

}  // namespace meshgauge
