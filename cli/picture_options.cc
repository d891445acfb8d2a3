#include "cli/picture_options.h"

#include <fmt/format.h>

#include "cli/shape_options.h"
#include "io/text.h"

namespace meshgauge::cli {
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

void check_that_all_apply(const CLI::App& parser, RenderMode show) {
  refuse_unless(show == RenderMode::kThickness, parser, "--min-wall", "--show thickness");
  refuse_unless(show == RenderMode::kOverhang, parser, "--overhang-angle", "--show overhang");
  refuse_unless(show == RenderMode::kThickness || show == RenderMode::kOverhang, parser, "--gap",
                "--show thickness or overhang");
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
  bind_limits_of_printer(parser, request.shape);
  bind_gap(parser, request.shape.solid.gap);
  parser.parse_complete_callback([&parser, &request] { check_that_all_apply(parser, request.show); });
}

}  // namespace meshgauge::cli
