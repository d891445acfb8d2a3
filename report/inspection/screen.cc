#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "algorithms/measure/section_list.h"
#include "io/format.h"
#include "io/text.h"
#include "io/wording.h"
#include "report/inspection/inspection.h"
#include "report/inspection/size.h"

namespace meshgauge {
namespace {

std::string line(std::string_view label, std::string_view text) {
  return fmt::format("{:<10}{}\n", label, text);
}

class Screen {
 public:
  Screen(const ReportView& mesh, const IntendedUse& use)
      : mesh_(mesh), solid_(mesh.solid().properties), use_(use), findings_(findings_of(mesh, use)) {}

  std::string text() const {
    std::string all = printable(mesh_.file().path) + ": " + summary() + "\n\n";
    for (const auto& [label, value] : facts()) all += line(label, value);
    return all + findings() + '\n' + line("Verdict", verdict());
  }

  Json words() const { return {{"summary", summary()}, {"facts", facts()}, {"verdict", verdict()}}; }

 private:
  bool has(std::string_view code) const { return std::ranges::count(findings_, code, &Finding::code) > 0; }

  using Facts = std::vector<std::array<std::string, 2>>;

  std::string summary() const {
    return fmt::format("{}, {}", format_named(mesh_.file().format)->title,
                       counted(mesh_.triangles(), "triangle"));
  }

  Facts facts() const {
    Facts all{{"Size", size()}};
    if (use_.bed) all.push_back({"Bed", bed()});
    if (mesh_.total_area() > 0) all.push_back({"Area", mesh_.area(mesh_.total_area())});
    if (!mesh_.report().links.empty()) {
      all.push_back({"Links", links()});
    } else if (solid_.mass.volume > 0) {
      add_solid(all);
    }
    for (const Warning& warning : mesh_.report().warnings) {
      if (!has(warning.code)) all.push_back({"Warning", describe_warning(warning)});
    }
    return all;
  }

  std::string size() const {
    std::string text = mesh_.size(mesh_.size());
    if (mesh_.metres_in_unit()) return text;
    return fmt::format("{}, in no stated unit; --unit {} would suit that size", text,
                       suitable_units(mesh_, use_));
  }

  std::string bed() const {
    static constexpr std::array kAnswers{"fits", "fits only if it is turned", "doesn't fit"};
    const BedFit fit = fit_on_bed(mesh_);
    const auto subject = [&](BedFit worst) {
      if (mesh_.get<BuildSection>().count <= 1) return "it";
      return worst == BedFit::kAsItStands ? "each item" : "an item";
    };
    return fmt::format("{} mm: {} {}{}", size_text(*use_.bed), subject(fit),
                       kAnswers.at(static_cast<size_t>(fit)),
                       mesh_.metres_in_unit() ? "" : ", if its numbers mean mm");
  }

  std::string links() const {
    const std::vector<LinkReport>& all = mesh_.report().links;
    double mass = 0;
    for (const LinkReport& link : all) mass += link.stated.value_or(Inertial()).mass;
    return fmt::format("{}, of which {} move; their stated masses add up to {}", all.size(),
                       std::ranges::count_if(all, &LinkReport::moves), mass_text(mass));
  }

  void add_solid(Facts& facts) const {
    facts.push_back({"Volume", volume()});
    if (mesh_.solid().mass) {
      facts.push_back({"Mass", mass()});
    } else if (use_.purpose == Purpose::kPrint || use_.purpose == Purpose::kSimulation) {
      facts.push_back({"Mass", mesh_.metres_in_unit() ? "needs --density, in kg/m³"
                                                      : "needs --unit, and --density in kg/m³"});
    }
    if (use_.purpose == Purpose::kSimulation) {
      facts.push_back({"Centre", mesh_.place(solid_.mass.centroid.value_or(mesh_.box().center())) +
                                     "; --format urdf or mjcf gives the inertia"});
      if (const std::optional<double> convexity = mesh_.get<HullSection>().convexity) {
        facts.push_back({"Hull", "the solid fills " + percentage_text(*convexity) + " of its convex hull"});
      }
    }
    facts.push_back({"Bodies", bodies()});
    add_items(facts);
    if (mesh_.get<ThicknessSection>().samples > 0) facts.push_back({"Walls", walls()});
    if (mesh_.get<OverhangSection>().area) add_support(facts);
  }

  void add_items(Facts& facts) const {
    constexpr size_t kShown = 8;
    const auto& build = mesh_.get<BuildSection>();
    for (size_t number = 0; build.count > 1 && number < lesser(build.items.size(), kShown); ++number) {
      const BuildSection::Item& item = build.items[number];
      std::string text = (item.name ? printable(*item.name) + ": " : "") + mesh_.size(item.box.size());
      if (item.mass) text += ", " + qualified(*item.mass, mass_text, false);
      if (item.largest_scale < 1) text += ", too large";
      facts.push_back({fmt::format("Item {}", number + 1), text});
    }
    if (build.count > kShown) {
      facts.push_back(
          {"Items", fmt::format("{} in all; --format json lists more", with_thousands(build.count))});
    }
  }

  // For a value that goes with the volume. It gets no more digits than its error allows. Holes make it
  // uncertain beyond that error.
  std::string qualified(double value, const std::function<std::string(double)>& text_of,
                        bool is_explained = true) const {
    if (has("doubtful")) {
      return fmt::format("about {}{}", text_of(rounded_to_error(value, value / 10)),
                         is_explained ? ", a guess" : "");
    }
    const double error = value * solid_.error / solid_.mass.volume;
    std::string text = text_of(rounded_to_error(value, error));
    if (!is_explained) return text;
    if (error > 0) text += " ± " + text_of(rounded_to_error(error, error));
    return solid_.flaws.holes.loops.count == 0 ? text : text + ", with the holes capped";
  }

  // To the place of the error's first digit.
  static double rounded_to_error(double value, double error) {
    const double step = error > 0 ? std::pow(10.0, std::floor(std::log10(error))) : 0;
    return step > 0 ? std::round(value / step) * step : value;
  }

  std::string volume() const {
    const double volume = solid_.mass.volume;
    const std::string text = qualified(volume, [&](double value) { return mesh_.volume(value); });
    const double unit = mesh_.metres_in_unit().value_or(0);
    const double millilitres = volume * std::pow(100 * unit, 3);
    // That is what materials are priced by.
    const bool adds_millilitres =
        unit != metres_in(Unit::kCentimetre) && millilitres >= 1e-3 && millilitres < 1e6;
    return adds_millilitres ? fmt::format("{} ({} cm³)", text, qualified(millilitres, rounded_text, false))
                            : text;
  }

  std::string mass() const {
    const double mass = *mesh_.solid().mass;
    if (!mesh_.solid().density) {
      const double cubic_metres = solid_.mass.volume * std::pow(*mesh_.metres_in_unit(), 3);
      return fmt::format("{}, which takes {} kg/m³", mass_text(mass),
                         qualified(mass / cubic_metres, rounded_text, false));
    }
    return fmt::format("{}, if it is filled at {} kg/m³", qualified(mass, mass_text),
                       rounded_text(*mesh_.solid().density));
  }

  std::string uncounted_bodies() const {
    if (std::ranges::count(mesh_.report().warnings, "modifier_left_out", &Warning::code) > 0)
      return "not counted";  // A negative volume may be the cause, which its warning tells of.
    std::string text =
        fmt::format("not counted, since the surface {}", solid_.is_closed ? "meets itself" : "is open");
    const auto& topology = mesh_.get<TopologySection>();
    // Otherwise the components go by the file's numbering, and not by the shape.
    if (topology.duplicate_vertices + solid_.flaws.seams.count > 0) return text;
    return fmt::format("{}; it is in {}", text, counted(topology.shells.shells, "piece"));
  }

  std::string bodies() const {
    if (!solid_.bodies) return uncounted_bodies();
    const uint64_t cavities = *solid_.cavities;
    return with_thousands(*solid_.bodies) +
           (cavities == 0 ? "" : ", with " + counted(cavities, "closed cavity", "closed cavities"));
  }

  // The least of all is mostly at some sharp edge, and says little.
  std::string walls() const {
    const auto& walls = mesh_.get<ThicknessSection>();
    if (walls.p50 == 0) return "most have no thickness";
    if (walls.p1 == 0)
      return fmt::format("some have no thickness, and half are at least {} thick", mesh_.length(walls.p50));
    return fmt::format("99% are at least {} thick, and half at least {}", mesh_.length(walls.p1),
                       mesh_.length(walls.p50));
  }

  // Its rays tell the volume of support to about a percent.
  void add_support(Facts& facts) const {
    const auto& overhang = mesh_.get<OverhangSection>();
    const auto volume_text = [&](double volume) {
      return mesh_.volume(rounded_to_error(volume, volume / 100));
    };
    const double volume = overhang.support_volume.value_or(0);
    facts.push_back(
        {"Support", fmt::format("with {} up, {} overhangs{} and {} lies on the bed", overhang.up_name(),
                                mesh_.area(*overhang.area),
                                volume > 0 ? fmt::format(", which takes {},", volume_text(volume)) : "",
                                mesh_.area(*overhang.bed_area))});
    if (!overhang.best || overhang.best->total.support_volume >= volume) return;
    const auto part = [&](int axis) {
      return without_negative_zero(std::round(1000 * overhang.best->up[axis]) / 1000);
    };
    facts.push_back(
        {"Best way",
         fmt::format("with ({}, {}, {}) up it takes {}; convert --orient print turns it so", part(0), part(1),
                     part(2), volume_text(overhang.best->total.support_volume))});
  }

  static std::string describe_warning(const Warning& warning) {
    const std::string where = warning.line ? fmt::format("line {}: ", *warning.line) : "";
    return where + printable(warning.message) +
           (warning.count > 1 ? fmt::format(" ({})", counted(warning.count, "time")) : "");
  }

  // Many findings share a command, so those are listed once, at the end.
  std::string findings() const {
    if (findings_.empty()) return '\n' + line("Findings", "none");
    std::string text = "\n";
    std::vector<std::string_view> commands;
    const auto number_of = [&](std::string_view command) {
      if (std::ranges::count(commands, command) == 0) commands.push_back(command);
      return 1 + (std::ranges::find(commands, command) - commands.begin());
    };
    for (const Finding& finding : findings_) {
      const std::string mend =
          finding.repair.empty() ? "" : fmt::format(" [{}] repairs it.", number_of(finding.repair));
      text += line(kHarmNames.at(static_cast<size_t>(finding.harm)), finding.message);
      text += line("", fmt::format("{}{} See [{}]{}{}.", finding.effect, mend, number_of(finding.show),
                                   finding.colour.empty() ? "" : ", ", finding.colour));
    }
    text += '\n';
    for (size_t number = 0; number < commands.size(); ++number)
      text += line(fmt::format("[{}]", number + 1), commands[number]);
    return text;
  }

  std::string verdict() const {
    if (use_.purpose) {
      return fmt::format("{} for {}", is_fit(findings_) ? "fit" : "NOT FIT",
                         kPurposeNames.at(static_cast<size_t>(*use_.purpose)));
    }
    const std::vector<std::string_view> served = purposes_served(mesh_, use_);
    std::vector<std::string_view> others;
    std::ranges::copy_if(kPurposeNames, std::back_inserter(others),
                         [&](std::string_view name) { return std::ranges::count(served, name) == 0; });
    const std::string fit = fmt::format("fit for {}", fmt::join(served, ", "));
    std::string unfit = fmt::format("NOT FIT for {}", fmt::join(others, ", "));
    if (served.empty()) return unfit;
    return others.empty() ? fit : fit + "; " + unfit;
  }

  const ReportView& mesh_;
  const SolidProperties& solid_;
  const IntendedUse& use_;
  std::vector<Finding> findings_;
};

}  // namespace

Json inspection_words(const ReportView& mesh, const IntendedUse& use) { return Screen(mesh, use).words(); }

std::string inspection_text(const ReportView& mesh, const IntendedUse& use) {
  return Screen(mesh, use).text();
}

}  // namespace meshgauge
