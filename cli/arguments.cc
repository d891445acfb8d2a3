// Every command's arguments and help. CLI11 is slow to compile, so only this file includes it.
#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include <charconv>
#include <sstream>

#include "api/version.h"
#include "cli/commands.h"
#include "io/text.h"
#include "io/write/fields.h"

namespace meshgauge::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  meshgauge stats part.obj
  meshgauge stats models/ -o stats.jsonl --resume

Exit status: 0 fine, 1 a check failed or the meshes differ, 2 bad usage, an unreadable input or a device fault.
Run 'meshgauge COMMAND --help' for a command's options.)";

constexpr const char* kStatsExamples = R"(Examples:
  meshgauge stats part.obj
  meshgauge stats part.stl --only area,volume --device cpu
  meshgauge stats scene.glb --by material --percentiles
  meshgauge stats models/ --where 'topology.watertight==false' --format table
  meshgauge stats models/ -o stats.jsonl --resume
  find . -name '*.ply' -print0 | meshgauge stats --files-from - -0 --format csv)";

constexpr const char* kReportExamples = R"(Example:
  meshgauge stats models/ -o stats.jsonl
  meshgauge report stats.jsonl -o report.html)";

std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return status == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// An option with one value, which `take` converts and stores. It returns false for a bad one.
CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& kind,
                       const std::string& expected, const std::string& help,
                       const std::function<bool(const std::string&)>& take) {
  const auto convert = [=](const std::string& text) {
    if (!take(text)) throw CLI::ValidationError(name, quote(text) + " is not " + expected);
  };
  // As with most tools, a later value overrides one from an alias.
  return command.add_option_function<std::string>(name, convert, help)->type_name(kind)->take_last();
}

template <class Number>
CLI::Option* add_count(CLI::App& command, const std::string& name, Number& target, uint64_t least,
                       uint64_t most, const std::string& help) {
  return add_value(command, name, "N",
                   "a whole number from " + std::to_string(least) + " to " + std::to_string(most), help,
                   [&target, least, most](const std::string& text) {
                     const auto value = whole_number(text);
                     target = static_cast<Number>(value.value_or(0));
                     return value && *value >= least && *value <= most;
                   });
}

// `names` are in the order of the enumerators.
template <class Enum, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Target& target,
                        std::span<const std::string_view> names, const std::string& help) {
  std::string choices;
  for (const std::string_view each : names) choices.append(choices.empty() ? "" : "|").append(each);
  return add_value(command, name, choices, "one of " + choices, help,
                   [&target, names](const std::string& text) {
                     const auto found = std::ranges::find(names, text);
                     if (found != names.end()) target = static_cast<Enum>(found - names.begin());
                     return found != names.end();
                   });
}

// One value each time it is given, so that it never swallows the paths after it.
CLI::Option* add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                            const std::string& kind, const std::string& help) {
  return command.add_option(name, target, help + " (repeatable)")->type_name(kind)->allow_extra_args(false);
}

bool read_device(std::string_view text, DeviceOptions& device) {
  using enum DeviceOptions::Kind;
  if (text == "auto" || text == "cpu") {
    device.kind = text == "cpu" ? kCpu : kAuto;
    return true;
  }
  device.kind = kGpu;
  const auto ordinal = text.starts_with("gpu:") ? whole_number(text.substr(4)) : std::nullopt;
  if (ordinal && *ordinal < 1024) device.ordinal = static_cast<int>(*ordinal);
  return text == "gpu" || device.ordinal;
}

bool read_shard(std::string_view text, Selection& selection) {
  const size_t slash = text.find('/');
  const auto index = whole_number(text.substr(0, slash));
  const auto count = whole_number(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count) return false;
  selection.shard = *index;
  selection.shards = *count;
  return true;
}

bool read_sections(const std::string& text, Request& request) {
  std::istringstream names(text);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (bool* flag = section_flag(request.sections, name)) {
      *flag = true;
    } else if (name != "schema" && name != "file" && name != "warnings" && name != "parts" && name != "run") {
      return false;
    }
  }
  return !text.empty();
}

void add_shared_options(CLI::App& command, SharedOptions& shared) {
  static constexpr std::array<std::string_view, 2> kReaders = {"native", "tinyobjloader"};
  command.option_defaults()->group("Reading");
  add_choice<Format>(command, "--input-format", shared.load.format, kFormatNames,
                     "Default: from the content, then the extension");
  command.add_flag("--weld,!--no-weld", shared.load.weld,
                   "Merge vertices at exactly equal positions. Default: on for STL and glTF");
  add_choice<bool>(command, "--reader", shared.load.use_tinyobjloader, kReaders,
                   "tinyobjloader measures an OBJ as programs built on it see it");
  command.add_flag("--strict", shared.load.strict, "Treat a warning as an error");
  command.option_defaults()->group("Running");
  add_value(command, "--device", "auto|cpu|gpu|gpu:N", "one of auto, cpu, gpu or gpu:N",
            "auto (default) picks the faster one. gpu never falls back",
            [&](const std::string& text) { return read_device(text, shared.device); });
  add_count(command, "--threads", shared.device.threads, 1, 4096, "Default: the cores this process may use");
  add_count(command, "--block-size", shared.device.block_size, 1, 1024,
            "Threads in a GPU block, rounded up to whole warps. Default: by occupancy");
  command.add_flag("--timing", shared.load.timing,
                   "Add a 'run' section: device, reader, time by stage, and kernels");
}

void add_batch_options(CLI::App& command, BatchOptions& batch) {
  static constexpr std::array<std::string_view, 3> kFormats = {"json", "csv", "table"};
  static constexpr std::array<std::string_view, 3> kProgressModes = {"auto", "always", "never"};
  Selection& selection = batch.selection;
  command.add_option("PATH", selection.paths, "A file, a folder to search, or - for standard input")
      ->type_name("");
  command.option_defaults()->group("Report");
  const auto only = [&batch](const std::vector<std::string>& lists) {
    batch.request.sections = Sections::none();
    for (const std::string& list : lists) {
      if (read_sections(list, batch.request)) continue;
      throw CLI::ValidationError("--only", quote(list) +
                                               " is not a list of counts, bounds, area, volume, normals, "
                                               "topology, quality, uv or fingerprint");
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--only", only,
          "Keep these sections and skip the work for the rest: counts, bounds, area, volume, normals, "
          "topology, quality, uv, fingerprint")
      ->type_name("A,B")
      ->allow_extra_args(false);
  command.add_flag("--percentiles", batch.request.percentiles,
                   "Add p25, p50, p75, p90 and p95 to each summary");
  add_choice<PartKind>(command, "--by", batch.request.parts, kPartKindNames, "Add totals for each part");
  command.option_defaults()->group("Many files");
  command
      .add_option("--files-from", selection.list,
                  "Read paths from this file, one to a line; - for standard input")
      ->type_name("FILE");
  command.add_flag("-0,--null", selection.nul_separated, "Those paths are separated by NUL");
  add_repeatable(command, "--include", selection.includes, "GLOB",
                 "Take only matching files. Default in folders: mesh extensions");
  add_repeatable(command, "--exclude", selection.excludes, "GLOB", "Leave out matching files and folders");
  add_value(command, "--shard", "I/N", "I/N with I from 0 to N-1",
            "Take part I of N (I from 0), by a stable hash of the path",
            [&](const std::string& text) { return read_shard(text, selection); });
  add_repeatable(command, "--where", batch.where, "RULE",
                 "Take only meshes that meet a rule such as 'counts.triangles>1000'");
  add_choice<BatchOptions::Format>(command, "--format", batch.format, kFormats,
                                   "Default: json, one object to a line");
  CLI::Option* output = command.add_option("-o,--output", batch.output, "Write to this file as results come")
                            ->type_name("FILE");
  command.add_flag("--resume", batch.resume, "Continue the -o file of a run that was cut short")
      ->needs(output);
  add_choice<ProgressMode>(command, "--progress", batch.progress, kProgressModes,
                           "Default: auto, which shows it on a terminal");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", std::string("meshgauge ") + kVersion);
    app_.footer(kOverview)->require_subcommand(0, 1);
    app_.get_formatter()->enable_footer_formatting(false);
    app_.get_formatter()->column_width(34);

    // A command's options are added only when it is named, which keeps the start short.
    add(
        "stats", "Measure meshes: one report for each", kStatsExamples,
        [this](CLI::App& command) {
          add_batch_options(command, batch_);
          add_shared_options(command, shared_);
        },
        [this] { return run_stats(shared_, batch_); });
    add(
        "report", "Write one HTML page about a whole collection", kReportExamples,
        [this](CLI::App& command) {
          command.add_option("STATS", input_, "The JSON that 'stats' wrote, or - for standard input")
              ->type_name("")
              ->required();
          command.add_option("-o,--output", output_, "The page to write")->type_name("OUT.html")->required();
        },
        [this] { return run_report(input_, output_); });
    add("devices", "List the back ends and GPUs found, as JSON", "", [](CLI::App&) {}, run_devices);
    add(
        "schema", "Print the JSON Schema of the report", "", [](CLI::App&) {},
        [] {
          print(report_schema());
          return Status::kFine;
        });
  }

  Status run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text, text);
      print(text.str());
      return Status::kFine;
    } catch (const CLI::ParseError& error) {
      const auto named = app_.get_subcommands();
      throw Error(ErrorCode::kUsage, printable(error.what()) + "\nTry 'meshgauge " +
                                         (named.empty() ? "" : named[0]->get_name() + " ") + "--help'.");
    }
    if (action_) return action_();
    print_message(app_.help());
    return Status::kTrouble;
  }

 private:
  void add(const char* name, const char* summary, const char* examples,
           const std::function<void(CLI::App&)>& define, const std::function<Status()>& action) {
    CLI::App* command = app_.add_subcommand(name, summary)->footer(examples)->group("Commands");
    command->preparse_callback([=, this](size_t) {
      define(*command);
      action_ = action;
    });
  }

  CLI::App app_{"meshgauge measures meshes (OBJ, STL, PLY, OFF, glTF), with the same result on CPU and GPU.",
                "meshgauge"};
  std::function<Status()> action_;
  SharedOptions shared_;
  BatchOptions batch_;
  std::string input_;
  std::string output_;
};

}  // namespace

Status run_command_line(int argc, const char* const* argv) {
  try {
    return CommandLine().run(argc, argv);
  } catch (...) {
    complain(current_error().what());
    return Status::kTrouble;
  }
}

}  // namespace meshgauge::cli
