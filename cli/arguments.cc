// Every command's arguments. CLI11 is slow to compile, so only this file includes it.
#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include <charconv>
#include <format>

#include "api/option_text.h"
#include "api/version.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "io/text.h"
#include "io/write/fields.h"

namespace meshgauge::cli {
namespace {

std::optional<double> non_negative_number(std::string_view text) {
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return status == std::errc() && end == text.data() + text.size() && value >= 0 && is_finite(value)
             ? std::optional(value)
             : std::nullopt;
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
                     const auto value = read_whole_number(text);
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
                     const std::optional<Enum> found = enumerator_named<Enum>(names, text);
                     target = found.value_or(Enum{});
                     return found.has_value();
                   });
}

template <class Target>
CLI::Option* add_positional(CLI::App& command, const std::string& name, Target& target,
                            const std::string& help) {
  return command.add_option(name, target, help)->group("Arguments");
}

// One value each time it is given, so that it never swallows the paths after it.
CLI::Option* add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                            const std::string& kind, const std::string& help) {
  return command.add_option(name, target, help + " (repeatable)")->type_name(kind)->allow_extra_args(false);
}

bool read_shard(std::string_view text, Selection& selection) {
  const size_t slash = text.find('/');
  const auto index = read_whole_number(text.substr(0, slash));
  const auto count = read_whole_number(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count) return false;
  selection.shard = *index;
  selection.shards = *count;
  return true;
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
  command
      .add_option("--asset-root", shared.load.asset_root,
                  "Let a glTF's buffers lie anywhere under this folder, not only under its own")
      ->type_name("DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  command.add_flag("--strict", shared.load.strict,
                   "Treat a warning as an error, and a 3D file that a folder search skips too");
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

void add_batch_options(CLI::App& command, BatchOptions& batch, bool can_list) {
  static constexpr std::array<std::string_view, 3> kFormats = {"json", "csv", "table"};
  static constexpr std::array<std::string_view, 3> kProgressModes = {"auto", "always", "never"};
  Selection& selection = batch.selection;

  command.option_defaults()->group("Report");
  const auto only = [&batch](const std::vector<std::string>& lists) {
    batch.request.sections = Sections::none();
    for (const std::string& list : lists) {
      if (read_sections(list, batch.request.sections)) continue;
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
  add_choice<PartKind>(command, "--by", batch.request.parts, kPartKindNames,
                       "Add totals for each part (JSON only)");
  command.option_defaults()->group("Many files");
  CLI::Option* list = command
                          .add_option("--files-from", selection.list,
                                      "Read paths from this file, one to a line; - for standard input")
                          ->type_name("FILE");
  command.add_flag("-0,--null", selection.nul_separated, "Those paths are separated by NUL")->needs(list);
  add_repeatable(command, "--include", selection.includes, "GLOB",
                 "Take only matching files. Default in folders: mesh extensions");
  add_repeatable(command, "--exclude", selection.excludes, "GLOB", "Leave out matching files and folders");
  add_value(command, "--shard", "I/N", "I/N with I from 0 to N-1",
            "Take part I of N (I from 0), by a stable hash of the path",
            [&](const std::string& text) { return read_shard(text, selection); });
  add_repeatable(command, "--where", batch.where, "RULE",
                 "Take only meshes that meet a rule such as 'counts.triangles>1000'");
  add_choice<BatchOptions::Format>(command, "--format", batch.chosen_format, kFormats,
                                   "Default: json, one object to a line; csv if -o ends in .csv");
  CLI::Option* output = command.add_option("-o,--output", batch.output, "Write to this file as results come")
                            ->type_name("FILE");
  command.add_flag("--resume", batch.resume, "Continue the -o file of a run that was cut short")
      ->needs(output);
  if (can_list) {
    command
        .add_flag("--list", batch.only_lists,
                  "Print a record with the path of each chosen file, and measure nothing")
        ->excludes(output)
        ->excludes("--where")
        ->excludes("--format");
  }
  add_choice<ProgressMode>(command, "--progress", batch.progress, kProgressModes,
                           "Default: auto, which shows it on a terminal");
}

void add_check_options(CLI::App& command, CheckOptions& check) {
  Tolerances& tolerances = check.tolerances;
  const auto add_tolerance = [&](const char* name, auto& target, const char* help) {
    add_value(command, name, "X", "a number from 0 up", help, [&target](const std::string& text) {
      target = non_negative_number(text).value_or(0);
      return non_negative_number(text).has_value();
    });
  };
  command.option_defaults()->group("Checks");
  add_repeatable(command, "--expect", check.expectations, "RULE",
                 "A rule such as 'topology.watertight==true'");
  CLI::Option* baseline =
      command.add_option("--baseline", check.baseline, "Compare with what 'stats' wrote, matched by path")
          ->type_name("FILE");
  command
      .add_flag("--update", check.update, "Rewrite the baseline's entries that differ, instead of failing")
      ->needs(baseline);
  add_tolerance("--rtol", tolerances.relative, "Relative tolerance for the baseline's reals. Default: 1e-9");
  add_tolerance(
      "--atol", tolerances.absolute,
      "Absolute tolerance for them. Default: scaled to the mesh, so that rounding around zero passes");
  const auto by_field = [&tolerances](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const size_t equals = text.find('=');
      const auto value = non_negative_number(text.substr(equals + 1));
      if (equals == std::string::npos || !value) {
        throw CLI::ValidationError("--tolerance", quote(text) + " is not FIELD=RTOL");
      }
      tolerances.by_field.emplace_back(text.substr(0, equals), *value);
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--tolerance", by_field,
                                                     "Another --rtol for a field or section (repeatable)")
      ->type_name("FIELD=RTOL")
      ->allow_extra_args(false);
  add_repeatable(command, "--ignore", tolerances.ignored, "FIELD",
                 "Don't compare this field or section with the baseline")
      ->delimiter(',');
  command.add_option("--junit", check.junit, "Also write the results as JUnit XML")->type_name("FILE");
}

void add_diff_options(CLI::App& command, DiffOptions& diff) {
  const auto add_length = [&](const char* name, auto& target, const char* help) {
    add_value(command, name, "D", "a length or a percentage", help, [&target](std::string_view text) {
      const bool is_percentage = text.ends_with('%');
      const auto value = non_negative_number(text.substr(0, text.size() - (is_percentage ? 1 : 0)));
      target = Length{value.value_or(0), is_percentage};
      return value.has_value();
    });
  };
  add_positional(command, "A", diff.a, "The mesh to compare with")->required();
  add_positional(command, "B", diff.b, "The other mesh")->required();
  add_length("--max-distance", diff.request.max_distance,
             "Pass if the surfaces are at most this far apart. Default: only if identical");
  add_length("--accuracy", diff.request.accuracy, "How close the two bounds must come. Default: 0.01%");
  command
      .add_option("--heatmap", diff.heatmap, "Write A, with its vertices coloured by their distance from B")
      ->type_name("OUT.ply");
}

void add_array_files(CLI::App& command, ArrayOptions& arrays) {
  add_positional(command, "IN", arrays.input, "A mesh, or - for standard input")->required();
  command
      .add_option("-o,--output", arrays.output,
                  std::string("Its extension picks the format: .npy, .csv") +
                      (arrays.allows_obj ? ", .ply or .obj" : " or .ply"))
      ->type_name("OUT")
      ->required();
}

constexpr std::array<std::string_view, 3> kNormalWeights = {"area", "angle", "uniform"};
constexpr std::array<std::string_view, 2> kSampleWeights = {"area", "emission"};

void add_normals_options(CLI::App& command, ArrayOptions& arrays) {
  arrays.allows_obj = true;
  arrays.request.fields = {ArrayField::kVertexNormal};
  add_array_files(command, arrays);
  add_value(command, "--per", "vertex|triangle", "vertex or triangle", "Default: vertex",
            [&arrays](const std::string& text) {
              arrays.request.fields = {text == "triangle" ? ArrayField::kTriangleNormal
                                                          : ArrayField::kVertexNormal};
              return text == "triangle" || text == "vertex";
            });
  add_choice<NormalWeight>(command, "--weight", arrays.request.normal_weight, kNormalWeights,
                           "How triangles count at a vertex. Default: area");
}

void add_export_options(CLI::App& command, ArrayOptions& arrays) {
  TableRequest& request = arrays.request;
  add_array_files(command, arrays);
  const auto fields = [&request](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const auto field = enumerator_named<ArrayField>(kArrayFieldNames, name);
      if (!field) throw CLI::ValidationError("--field", unknown_name("field", name, kArrayFieldNames));
      request.fields.push_back(*field);
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--field", fields, "A field to write: all of triangles, or all of vertices (repeatable)")
      ->type_name("F")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->required();
  add_value(command, "--weight", "area|emission|angle|uniform", "one of area, emission, angle or uniform",
            "emission for triangle.probability; angle or uniform for vertex.normal. Default: area",
            [&request](const std::string& text) {
              if (text == "emission") request.sample_weight = SampleWeight::kEmission;
              const auto weight = enumerator_named<NormalWeight>(kNormalWeights, text);
              if (weight) request.normal_weight = *weight;
              return text == "emission" || weight;
            });
}

void add_sample_options(CLI::App& command, ArrayOptions& arrays) {
  add_array_files(command, arrays);
  add_count(command, "-n,--count", arrays.request.samples, 0, 1'000'000'000'000, "How many points")
      ->required();
  add_count(command, "--seed", arrays.request.seed, 0, UINT64_MAX,
            "The same seed gives the same points anywhere. Default: 0");
  add_choice<SampleWeight>(command, "--weight", arrays.request.sample_weight, kSampleWeights,
                           "Uniform by area (default), or by the power of emitting materials");
}

// What the options of all commands are read into.
struct Arguments {
  SharedOptions shared;
  BatchOptions batch;
  CheckOptions check;
  DiffOptions diff;
  ArrayOptions arrays;
  std::string stats;
  std::string page;
};

// Adds the options of one command, and returns what runs it.
std::function<Status()> define(std::string_view name, CLI::App& command, Arguments& to) {
  if (name == "devices") return run_devices;
  if (name == "schema") {
    return [] {
      print(report_schema());
      return Status::kFine;
    };
  }
  if (name == "report") {
    add_positional(command, "STATS", to.stats, "The JSON that 'stats' wrote, or - for standard input")
        ->required();
    command.add_option("-o,--output", to.page, "The page to write")->type_name("OUT.html")->required();
    return [&] { return run_report(to.stats, to.page); };
  }
  if (name == "stats" || name == "check") {
    add_positional(command, "PATH", to.batch.selection.paths,
                   "A file, a folder to search, or - for standard input");
    if (name == "check") add_check_options(command, to.check);
    add_batch_options(command, to.batch, name == "stats");
  }
  if (name == "diff") add_diff_options(command, to.diff);
  if (name == "normals") add_normals_options(command, to.arrays);
  if (name == "export") add_export_options(command, to.arrays);
  if (name == "sample") add_sample_options(command, to.arrays);
  add_shared_options(command, to.shared);
  if (name == "stats") return [&] { return run_stats(to.shared, to.batch); };
  if (name == "check") return [&] { return run_check(to.shared, to.batch, to.check); };
  if (name == "diff") return [&] { return run_diff(to.shared, to.diff); };
  return [&] { return run_arrays(to.shared, to.arrays); };
}

std::vector<OptionHelp> option_helps(const CLI::App& command) {
  std::vector<OptionHelp> helps;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    std::string spelling = option->get_positional() ? option->get_name(true) : "";
    for (const std::string& name : option->get_snames()) spelling += "-" + name;
    for (const std::string& name : option->get_lnames()) {
      spelling += (spelling.empty() ? "--" : ", --") + name;
    }
    if (option->nonpositional() && option->get_items_expected_max() > 0) {
      spelling += " " + option->get_type_name();
    }
    helps.push_back({option->get_group(), spelling, option->get_description()});
  }
  return helps;
}

std::string describe_extra(const CLI::App& command, const std::string& extra) {
  std::vector<std::string> names{"--help"};
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  if (!extra.starts_with('-')) return quote(extra) + " is one argument too many";
  return unknown_name("option", extra.substr(0, extra.find('=')),
                      std::vector<std::string_view>(names.begin(), names.end()));
}

const CommandHelp& command_named(std::string_view name) {
  std::vector<std::string_view> known;
  for (const CommandHelp& command : command_helps()) {
    if (command.name == name) return command;
    known.push_back(command.name);
  }
  std::string message = unknown_name("command", name, known);
  if (name.starts_with('-') || format_of_name(name)) {
    message = "a command such as 'stats' must come before " + quote(name);
  }
  throw Error(ErrorCode::kUsage, message + "\nTry 'meshgauge --help'.");
}

// `words` start with the command's name.
Status run_command(std::span<const char* const> words) {
  const CommandHelp& help = command_named(words[0]);
  const auto usage_error = [&](const std::string& message) {
    return Error(ErrorCode::kUsage, std::format("{}\nTry 'meshgauge {} --help'.", message, help.name));
  };
  CLI::App command;
  command.option_defaults()->group("Options");
  Arguments arguments;
  const std::function<Status()> run = define(help.name, command, arguments);
  try {
    command.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success&) {
    print(help_text(help, option_helps(command)));
    return Status::kFine;
  } catch (const CLI::ParseError& error) {
    // A misspelt option also makes others seem missing, so it comes first.
    const std::vector<std::string> extras = command.remaining();
    const auto extra = std::ranges::find_if(extras, [](const std::string& word) { return word != "--"; });
    if (extra != extras.end()) throw usage_error(describe_extra(command, *extra));
    const std::string message = printable(error.what());
    throw usage_error(message.ends_with(" missing") ? message.substr(0, message.find(':')) + " needs a value"
                                                    : message);
  }
  return run();
}

Status run(std::span<const char* const> words) {
  if (words.empty()) {
    print_message(overview_text());
    return Status::kTrouble;
  }
  const std::string_view first = words[0];
  const auto asks_for_help = [](std::string_view word) {
    return word == "help" || word == "--help" || word == "-h";
  };
  if (asks_for_help(first)) {
    if (words.size() > 1 && !asks_for_help(words[1])) return run_command(std::array{words[1], "--help"});
    print(overview_text());
  } else if (first == "--version") {
    print(std::format("meshgauge {}\n", kVersion));
  } else {
    return run_command(words);
  }
  return Status::kFine;
}

}  // namespace

Status run_command_line(int argc, const char* const* argv) {
  try {
    return run(std::span(argv, argc).subspan(std::min(argc, 1)));
  } catch (...) {
    complain(current_error().what());
    return Status::kTrouble;
  }
}

}  // namespace meshgauge::cli
