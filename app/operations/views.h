// The posed views of `render --views` and `--cameras`.
#pragma once

#include <filesystem>

#include "app/backends/tasks/views.h"
#include "app/operations/render.h"
#include "app/operations/transforms_file.h"

namespace meshgauge {

// All of `render`'s options. They ask for one picture, or for views.
struct RenderRequest {
  PictureRequest picture;
  ViewsRequest views;
  std::optional<std::string> cameras_path;

  bool wants_views() const { return views.count > 0; }

  // It reads the cameras once the options are parsed.
  void bind(CLI::App& parser);
};

// Each file appears whole. transforms.json comes last, so a folder that has one is complete.
class ViewFolder {
 public:
  ViewFolder(std::filesystem::path folder, const ViewsRequest& request)
      : folder_(std::move(folder)), request_(request) {}

  // Of all that it will write.
  std::vector<std::string> paths() const;

  void begin() const;
  void write(size_t number, const View& view) const;
  void finish(const ViewsResult& result) const;

 private:
  std::filesystem::path folder_;
  const ViewsRequest& request_;
};

// Each array has all views, one after the other, as a View describes them.
struct RenderedViews {
  HostBuffer<Texel> colour;
  HostBuffer<float> depth;
  HostBuffer<Rgb> normal;
  HostBuffer<uint8_t> mask;
  Json transforms;
  Warnings warnings;
};

// With a `folder`, the views are written there, and the arrays stay empty.
RenderedViews render_views(const LoadedMesh& mesh, const RenderRequest& request,
                           const std::optional<std::string>& folder);

}  // namespace meshgauge
