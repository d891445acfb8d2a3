#include "cli/use_options.h"

#include <ranges>

#include "io/text.h"

namespace meshgauge::cli {
namespace {

std::optional<Vec3> read_bed(std::string_view text) {
  std::vector<double> lengths;
  for (const auto part : std::views::split(lower_case(text), 'x')) {
    const std::optional<double> length = read_positive(trimmed({part.begin(), part.end()}));
    if (!length) return std::nullopt;
    lengths.push_back(*length);
  }
  return lengths.size() == 3 ? std::optional(Vec3{lengths[0], lengths[1], lengths[2]}) : std::nullopt;
}

}  // namespace

void bind_use(CLI::App& parser, Use& use) {
  with_value(parser.add_option("--for", use.purpose, "Judge by the rules for this use"),
             enumerator_of(kPurposeNames));
  add_read_by(read_bed, "three lengths in mm, such as 250x210x220", parser, "--bed", use.bed,
              "See that it fits a printer of this width, depth and height, in mm", "WxDxH");
}

}  // namespace meshgauge::cli
