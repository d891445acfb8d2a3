#include "app/operations/views.h"

#include "app/batch/outputs.h"
#include "io/bytes/output_file.h"
#include "io/write/npy.h"
#include "io/write/png.h"

namespace meshgauge {
namespace {

void write_file(const std::string& path, std::initializer_list<std::string_view> pieces) {
  OutputFile file(path);
  for (const std::string_view piece : pieces) file.write(piece);
  file.commit();
}

void complete_views(const CLI::App& parser, RenderRequest& request) {
  ViewsRequest& views = request.views;
  const bool has_views = views.count > 0 || request.cameras_path;
  for (const char* option : {"--maps", "--normalize"})
    refuse_unless(has_views, parser, option, "--views and --cameras");
  for (const char* option : {"--view", "--show", "--wireframe"})
    refuse_unless(!has_views, parser, option, "a single picture");
  refuse_unless(views.count > 0, parser, "--fov", "--views");
  if (views.fov_degrees < 0.1 || views.fov_degrees > 170)
    throw Error(ErrorCode::kUsage, "--fov must be from 0.1 to 170 degrees");
  const bool has_size = parser.count("--size") > 0;
  if (has_size) std::tie(views.width, views.height) = std::tie(request.picture.width, request.picture.height);
  views.up = request.picture.up;
  views.background = request.picture.background.value_or(views.background);
  std::ranges::sort(views.maps);
  views.maps.erase(std::ranges::unique(views.maps).begin(), views.maps.end());
  if (request.cameras_path) read_cameras(*request.cameras_path, has_size, views);
}

}  // namespace

void RenderRequest::bind(CLI::App& parser) {
  bind_picture(parser, picture);
  CLI::Option* count =
      with_value(parser.add_option("--views", views.count,
                                   "Write that many perspective views from all round into a folder, with "
                                   "their cameras. They are 512x512 by default"),
                 whole_number(1, ViewsRequest::kMaxViews), "N");
  with_value(
      parser.add_option("--fov", views.fov_degrees, "Their field of view, from left to right. Default: 40"),
      positive_number(), "DEGREES");
  parser.add_option("--cameras", cameras_path, "Write the views of the cameras in such a transforms.json")
      ->option_text("FILE")
      ->excludes(count);
  repeatable(parser.add_option("--maps", views.maps, "Also write these for each view: depth, normal, mask"),
             "M")
      ->transform(enumerator_of(kViewMapNames))
      ->delimiter(',');
  with_value(parser.add_option("--normalize", views.normalizing,
                               "Give cameras and depths as if the surface were centred, and scaled into "
                               "[-0.5, 0.5]^3 or the unit ball"),
             enumerator_of(kNormalizingNames))
      ->expected(0, 1)
      ->default_str("box");
  parser.parse_complete_callback([this, &parser] {
    complete_views(parser, *this);
    check_picture_options(parser, picture);
  });
}

std::vector<std::string> ViewFolder::paths() const {
  std::vector<std::string> all{folder_ / kTransformsFile};
  for (size_t number = 0; number < request_.count; ++number) {
    all.push_back(folder_ / name_of_view(request_, number));
    for (const ViewMap map : request_.maps) all.push_back(folder_ / name_of_view(request_, number, map));
  }
  return all;
}

void ViewFolder::begin() const {
  std::error_code ignored;  // Writing will name the cause.
  std::filesystem::create_directories(folder_, ignored);
  const OutputFile index(folder_ / kTransformsFile);
  if (request_.has(ViewMap::kDepth)) index.require_room(request_.count * request_.pixels() * sizeof(float));
  std::filesystem::remove(folder_ / kTransformsFile, ignored);
}

void ViewFolder::write(size_t number, const View& view) const {
  const auto path_of = [&](std::optional<ViewMap> map) {
    return folder_ / name_of_view(request_, number, map);
  };
  const auto write_png = [&]<class Pixel>(std::optional<ViewMap> map, std::span<const Pixel> pixels) {
    if (!pixels.empty())
      write_file(path_of(map), {png_of(pixels.data(), request_.width, request_.height, sizeof(Pixel))});
  };
  write_png({}, view.colour);
  write_png(ViewMap::kNormal, view.normal);
  write_png(ViewMap::kMask, view.mask);
  if (view.depth.empty()) return;
  write_file(path_of(ViewMap::kDepth),
             {NpyArray{NumberType::kFloat32, {request_.height, request_.width}}.header(),
              {reinterpret_cast<const char*>(view.depth.data()), view.depth.size_bytes()}});
}

void ViewFolder::finish(const ViewsResult& result) const {
  write_file(folder_ / kTransformsFile, {json_text(transforms_json(request_, result), true)});
}

RenderedViews render_views(const LoadedMesh& mesh, const RenderRequest& request,
                           const std::optional<std::string>& folder) {
  const ViewsRequest& views = request.views;
  RenderedViews rendered;
  std::optional<ViewFolder> files;
  if (folder) {
    const std::vector<std::string> paths = files.emplace(*folder, views).paths();
    mesh.provenance().protect_side_files_from(paths);
    Outputs index;
    index.add("output", paths[0]);
    if (request.cameras_path) index.protect(*request.cameras_path, "the file of the cameras");
    files->begin();
  } else {
    const size_t pixels = views.count * views.pixels();
    rendered.colour.resize(pixels);
    rendered.depth.resize(views.has(ViewMap::kDepth) ? pixels : 0);
    rendered.normal.resize(views.has(ViewMap::kNormal) ? pixels : 0);
    rendered.mask.resize(views.has(ViewMap::kMask) ? pixels : 0);
  }
  const ViewSink sink = [&](size_t number, const View& view) {
    if (files) return files->write(number, view);
    const auto keep = [&](auto layer, auto& all) {
      std::ranges::copy(layer, all.begin() + number * layer.size());
    };
    keep(view.colour, rendered.colour);
    keep(view.depth, rendered.depth);
    keep(view.normal, rendered.normal);
    keep(view.mask, rendered.mask);
  };
  Timeline timeline;
  ViewsResult result = mesh.surface()->run(ViewsTask{views, sink}, timeline);
  mesh.refuse_if_strict(result.warnings.sorted());
  if (files) files->finish(result);
  rendered.transforms = transforms_json(views, result);
  rendered.warnings = std::move(result.warnings);
  return rendered;
}

}  // namespace meshgauge
