#include "cli/picture_output.h"

#include <fmt/format.h>

#include "io/text.h"
#include "io/write/png.h"

namespace meshgauge::cli {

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
  return meshgauge::png_of(picture.pixels.data(), picture.width, picture.height);
}

}  // namespace meshgauge::cli
