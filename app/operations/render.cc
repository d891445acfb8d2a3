#include "app/operations/render.h"

#include <fmt/format.h>

#include "app/backends/tasks/render.h"
#include "app/options/shape_options.h"
#include "io/bytes/output_file.h"
#include "io/extensions.h"
#include "io/hex_colour.h"
#include "io/text.h"
#include "io/write/png.h"

namespace meshgauge {
namespace {

using Size = std::pair<uint32_t, uint32_t>;

// One number is a square.
std::optional<Size> read_size(std::string_view text) {
  const size_t cross = text.find_first_of("xX");
  const uint64_t width = read_whole_number(text.substr(0, cross)).value_or(0);
  const uint64_t height = read_whole_number(text.substr(cross + 1)).value_or(0);
  if (std::min(width, height) < PictureRequest::kMinSide ||
      std::max(width, height) > PictureRequest::kLongestSide)
    return std::nullopt;
  return Size(width, height);
}

std::optional<Background> read_background(std::string_view text) {
  if (text == "transparent") return Background{.is_transparent = true};
  const std::optional<Rgba> colour = read_hex_colour(text);
  if (!colour || colour->alpha < 1) return std::nullopt;
  return Background{Rgb::of({colour->red, colour->green, colour->blue})};
}

}  // namespace

void bind_view(CLI::App& parser, PictureRequest& request) {
  const auto take_size = [&request](const std::string& text) {
    std::tie(request.width, request.height) = read_size(text).value();
  };
  with_value(parser.add_option_function<std::string>("--size", take_size, "In pixels. Default: 800x600"),
             accepting(fmt::format("a size such as 800x600, with sides from {} to {}",
                                   PictureRequest::kMinSide, PictureRequest::kLongestSide),
                       [](const std::string& text) { return read_size(text).has_value(); }),
             "WxH");
  with_value(parser.add_option("--view", request.view, "Default: iso. A sheet has six views"),
             enumerator_of(kViewNames));
  with_value(parser.add_option("--up", request.up,
                               "Default: as the file says, or else y for OBJ and glTF, and z for the rest"),
             enumerator_of(kUpAxisNames));
}

void bind_picture(CLI::App& parser, PictureRequest& request) {
  with_value(parser.add_option("--show", request.show,
                               "What the colours stand for. Default: shaded, in the mesh's own"),
             enumerator_of(kRenderModeNames));
  bind_view(parser, request);
  parser.add_flag("--wireframe", request.wireframe, "Draw the triangles' edges");
  add_read_by(read_background, "transparent, or a colour such as #RRGGBB", parser, "--background",
              request.background, "transparent or #RRGGBB. Default: white, and transparent for views",
              "COLOUR");
  bind_limits_of_printer(parser, request.shape);
  bind_gap(parser, request.shape.solid.gap);
}

void check_picture_options(const CLI::App& parser, const PictureRequest& request) {
  const RenderMode show = request.show;
  refuse_unless(show == RenderMode::kThickness, parser, "--min-wall", "--show thickness");
  refuse_unless(show == RenderMode::kOverhang, parser, "--overhang-angle", "--show overhang");
  refuse_unless(show == RenderMode::kThickness || show == RenderMode::kOverhang, parser, "--gap",
                "--show thickness or overhang");
}

Picture render_mesh(const LoadedMesh& mesh, const PictureRequest& request,
                    const std::optional<std::string>& path) {
  if (path && extension_of(*path) != "png")
    throw Error(ErrorCode::kUsage, quote(*path) + " must end in .png");
  Timeline timeline;
  Picture picture = mesh.surface()->run(RenderTask{request}, timeline);
  mesh.refuse_if_strict(picture.warnings.sorted());
  if (path) {
    mesh.provenance().protect_side_files_from({*path});
    OutputFile file(*path);
    file.write(png_of(picture));
    file.commit();
  }
  return picture;
}

Json facts_json(const Picture& picture) {
  return json_object([&](FieldSink& out) {
    out.add({"up"}, kUpAxisNames.at(static_cast<size_t>(picture.up)));
    out.group_or_null(picture.camera.has_value(), {"camera"}, [&] {
      const Camera& camera = picture.camera.value();
      out.add({"corner"}, camera.unproject({}));
      out.add({"right"}, camera.axes.x * camera.pixel);
      out.add({"down"}, camera.axes.y * -camera.pixel);
      out.add({"toward"}, camera.axes.z);
    });
    const Legend& legend = picture.legend;
    out.group({"legend"}, [&] {
      out.add({"title"}, legend.title);
      out.group_or_null(legend.scale.has_value(), {"scale"}, [&] {
        out.add({"palest"}, legend.scale.value().ends.palest);
        out.add({"darkest"}, legend.scale.value().ends.darkest);
      });
      out.list({"entries"}, legend.entries, [&](const Legend::Entry& entry) {
        out.add({"label"}, as_utf8(entry.label));
        out.add({"color"},
                fmt::format("#{:02x}{:02x}{:02x}", entry.colour.red, entry.colour.green, entry.colour.blue));
      });
    });
  });
}

std::string png_of(const Picture& picture) {
  return meshgauge::png_of(picture.interleaved().data(), picture.width, picture.height, picture.channels());
}

}  // namespace meshgauge
