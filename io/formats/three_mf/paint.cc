#include "io/formats/three_mf/paint.h"

#include <ranges>

#include "io/hex_colour.h"
#include "io/json_library.h"
#include "io/json_nesting.h"
#include "io/text.h"

namespace meshgauge::three_mf {
namespace {

// Empty if there is no such part, or it is far too large for settings.
std::string settings_in(const Package& package, std::string_view part) {
  constexpr size_t kMaxBytes = size_t{4} << 20;
  if (!package.holds(part)) return {};
  const Source source = package.open(part);
  return source.size() > kMaxBytes ? std::string() : source.peek(0, source.size());
}

std::vector<Rgba> colours_in_json(const std::string& text) {
  const auto settings =
      nests_too_deeply(text) ? nlohmann::json() : nlohmann::json::parse(text, nullptr, false);
  std::vector<Rgba> colours;
  if (!settings.contains("filament_colour")) return colours;
  for (const nlohmann::json& colour : settings["filament_colour"])
    colours.push_back(read_hex_colour(colour.is_string() ? colour.get<std::string>() : "").value_or(Rgba()));
  return colours;
}

// Lines such as "; filament_colour = #FF8000;#DB5182". An extruder's own colour comes before that of its
// filament.
std::vector<Rgba> colours_in_ini(std::string_view text) {
  std::vector<Rgba> colours;
  for (const std::string_view key : {"; filament_colour = ", "; extruder_colour = "}) {
    const size_t start = text.find(key);
    if (start == std::string_view::npos) continue;
    const std::string_view rest = text.substr(start + key.size());
    size_t number = 0;
    for (const auto word : std::views::split(rest.substr(0, rest.find_first_of("\r\n")), ';')) {
      colours.resize(std::max(colours.size(), number + 1));
      colours[number] = read_hex_colour({word.begin(), word.end()}).value_or(colours[number]);
      ++number;
    }
  }
  return colours;
}

}  // namespace

// The code is a tree of hexadecimal digits, depth first and from its end. The two low bits of a digit say how
// many sides of a piece are halved, which gives one more child than that. With none, the two high bits are
// its filament, and 3 there means that the next digits add to it.
Paint read_paint(std::string_view code) {
  const auto next_digit = [&] {
    unsigned digit = 0;
    if (code.empty()) return digit;
    std::from_chars(code.end() - 1, code.end(), digit, 16);
    code.remove_suffix(1);
    return digit;
  };
  std::map<uint8_t, double> shares;
  for (std::vector<double> pieces{1}; !pieces.empty() && !code.empty();) {
    const double share = pieces.back();
    pieces.pop_back();
    const unsigned digit = next_digit();
    if (const unsigned halved = digit & 3; halved > 0) {
      pieces.insert(pieces.end(), halved + 1, share / (halved == 1 ? 2 : 4));
      if (halved == 2) pieces.back() *= 2;
      continue;
    }
    unsigned filament = digit >> 2;
    for (unsigned more = filament == 3 ? 15 : 0; more == 15; filament += more) more = next_digit();
    shares[static_cast<uint8_t>(lesser(filament, 255U))] += share;
  }
  if (shares.empty()) return {};
  return {std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; })->first,
          shares.size() > 1};
}

std::vector<Rgba> read_filament_colours(const Package& package) {
  const std::string json = settings_in(package, "Metadata/project_settings.config");
  return json.empty() ? colours_in_ini(settings_in(package, "Metadata/Slic3r_PE.config"))
                      : colours_in_json(json);
}

}  // namespace meshgauge::three_mf
