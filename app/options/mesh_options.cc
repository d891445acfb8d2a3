#include "app/options/mesh_options.h"

#include <filesystem>

#include "app/backends/option_text.h"

namespace meshgauge {
namespace {

std::string titles_of_welded_formats() {
  std::string titles;
  for (const Format* format : all_formats()) {
    if (format->welds_by_default) titles.append(titles.empty() ? "" : ", ").append(format->title);
  }
  return titles;
}

std::optional<Length> read_positive_length(std::string_view text) {
  const std::optional<Length> length = read_length(text);
  return length && length->value > 0 ? length : std::nullopt;
}

void bind_robot(CLI::App& parser, urdf::Options& robot) {
  with_value(
      parser.add_option("--geometry", robot.geometry, "Which shapes of a URDF are read. Default: visual"),
      enumerator_of(urdf::kGeometryNames));
  const auto add_packages = [&robot](const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
      robot.packages[text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
  };
  const auto names_folder = [](const std::string& text) {
    std::error_code ignored;
    const size_t sign = text.find('=');
    return sign != std::string::npos && std::filesystem::is_directory(text.substr(sign + 1), ignored);
  };
  repeatable(parser.add_option_function<std::vector<std::string>>(
                 "--package", add_packages,
                 "Where a URDF's package://NAME is, unless a folder around it has that name"),
             "NAME=DIR")
      ->check(accepting("a name, = and a folder that exists", names_folder));
  parser.add_option("--link", robot.link, "Read only this link of a URDF, in its own frame")
      ->option_text("NAME");
}

}  // namespace

void bind_device(CLI::App& parser, DeviceOptions& device) {
  parser.option_defaults()->group("Running");
  const auto is_device = [](const std::string& text) {
    DeviceOptions any;
    return read_device(text, any);
  };
  with_value(parser.add_option_function<std::string>(
                 "--device", [&device](const std::string& text) { read_device(text, device); },
                 "auto (default) picks the faster one. gpu never falls back"),
             accepting("one of auto, cpu, gpu or gpu:N", is_device, "auto|cpu|gpu|gpu:N"));
  with_value(parser.add_option("--threads", device.threads, "Default: the cores this process may use"),
             whole_number(1, 4096), "N");
  with_value(parser.add_option("--block-size", device.block_size,
                               "Threads in a GPU block, rounded up to whole warps. Default: by occupancy"),
             whole_number(1, 1024), "N");
}

void MeshOptions::bind(CLI::App& parser) {
  static constexpr std::array<std::string_view, 2> kReaders = {"native", "tinyobjloader"};
  parser.option_defaults()->group("Reading");
  with_value(parser.add_option_function<std::string>(
                 "--input-format", [this](const std::string& name) { load.format = format_named(name); },
                 "Default: from the content, then the extension"),
             one_of(format_names()));
  parser.add_flag("--weld,!--no-weld", load.weld,
                  "Merge vertices at exactly equal positions. Default: on for " + titles_of_welded_formats());
  with_value(parser.add_option("--reader", load.use_tinyobjloader,
                               "tinyobjloader measures an OBJ as programs built on it see it"),
             enumerator_of(kReaders));
  parser
      .add_option("--asset-root", load.asset_root,
                  "Let side files, such as buffers and MTL files, lie anywhere under this folder too")
      ->option_text("DIR")
      ->check(CLI::ExistingDirectory);
  add_read_by(
      read_positive_length, "a length or a percentage above 0", parser, "--tessellation", load.tessellation,
      "How far a triangle may stray from a STEP or IGES face, in the file's unit. Default: 0.02%", "D");
  bind_robot(parser, load.robot);
  parser.add_flag("--strict", load.strict,
                  "Treat a warning as an error, and a 3D file that a folder search skips too");

  parser.option_defaults()->group("Units");
  with_value(
      parser.add_option("--unit", load.units.unit, "What the file's numbers mean. It overrides the format"),
      enumerator_of(kUnitNames));
  with_value(
      parser.add_option("--default-unit", load.default_unit,
                        "The same, but only for files that have no unit, such as the STLs of a mixed folder"),
      enumerator_of(kUnitNames))
      ->excludes("--unit");
  with_value(parser.add_option("--to", load.units.to, "Convert to this unit before measuring"),
             enumerator_of(kUnitNames));
  with_value(parser.add_option("--scale", load.units.scale, "Multiply the coordinates before measuring"),
             positive_number(), "S");

  bind_device(parser, device);
  parser.add_flag("--timing", load.timing, "Add a 'run' section: device, reader, time by stage, and kernels");
}

}  // namespace meshgauge
