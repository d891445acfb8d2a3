#include "app/options/shape_options.h"

#include <fmt/format.h>

namespace meshgauge {
namespace {

std::optional<double> read_overhang_angle(std::string_view text) {
  const std::optional<double> degrees = read_non_negative(text);
  return degrees <= 90.0 ? degrees : std::nullopt;
}

}  // namespace

// Data sheets give g/cm³. Only the lightest foams have as few kg/m³ as any material has of those.
void question_density(double density, const Notify& notify) {
  constexpr double kOsmiumGramsPerCm3 = 22.6;
  if (density > kOsmiumGramsPerCm3) return;
  notify(fmt::format("--density is in kg/m³, and {0:g} is very light. For {0:g} g/cm³, give {1:g}", density,
                     1000 * density));
}

void bind_gap(CLI::App& parser, std::optional<Length>& gap) {
  add_length(parser, "--gap", gap,
             "Close seams up to this wide: a length, or a percentage of the diagonal. Default: 0.0001%");
}

void bind_surface_options(CLI::App& parser, ShapeOptions& shape) {
  parser.option_defaults()->group("The solid");
  bind_gap(parser, shape.solid.gap);
  with_value(parser.add_option("--up", shape.up, "The axis that points up on the printer. Default: z"),
             enumerator_of(kUpAxisNames));
}

void bind_limits_of_printer(CLI::App& parser, ShapeOptions& shape) {
  add_read_by(read_overhang_angle, "an angle from 0 to 90", parser, "--overhang-angle",
              shape.overhang_degrees,
              "What prints without support, in degrees from the vertical. Default: 45", "DEG");
  add_length(parser, "--layer", shape.layer, "How near to the bed counts as lying on it. Default: 0.2 mm");
  with_value(parser.add_option("--min-wall", shape.min_wall,
                               "Find the area where walls are thinner than this, in the mesh's unit"),
             positive_number(), "D");
}

void bind_section_options(CLI::App& parser, Request& request, const Notify& notify) {
  ShapeOptions& shape = request.shape;
  bind_surface_options(parser, shape);
  bind_limits_of_printer(parser, shape);
  add_read_by(read_share, "a share such as 0.001 or 0.1%", parser, "--accuracy", shape.solid.accuracy,
              "The most that solid.error may be of the volume. Default: 0.1% if closed, else 1%", "SHARE");
  CLI::Option* density = with_value(
      parser.add_option("--density", shape.density, "Weigh the solid at this density. PLA has about 1240"),
      positive_number(), "KG_PER_M3");
  with_value(parser.add_option("--mass", shape.mass, "Or spread this mass over it"), positive_number(), "KG")
      ->excludes(density);

  static constexpr auto kSectionOf =
      std::to_array<std::pair<const char*, const char*>>({{"--gap", "solid"},
                                                          {"--accuracy", "solid"},
                                                          {"--density", "solid"},
                                                          {"--mass", "solid"},
                                                          {"--min-wall", "thickness"},
                                                          {"--up", "overhang"},
                                                          {"--layer", "overhang"},
                                                          {"--overhang-angle", "overhang"}});
  parser.parse_complete_callback([&parser, &request, notify] {
    for (const auto& [option, section] : kSectionOf) {
      if (parser.count(option) > 0) request.sections.add(section);
    }
    if (request.shape.density && notify) question_density(*request.shape.density, notify);
  });
}

void bind_fallback_unit(CLI::App& parser, Request& request) {
  with_value(
      parser.add_option_function<Unit>("--unit", [&request](Unit unit) { request.unit = metres_in(unit); }),
      enumerator_of(kUnitNames));
}

}  // namespace meshgauge
