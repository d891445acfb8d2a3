// Every command's arguments and help. CLI11 is slow to compile, so only this file includes it.
#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include <charconv>
#include <sstream>

#include "api/option_text.h"
#include "api/version.h"
#include "cli/commands.h"
#include "io/text.h"
#include "io/write/fields.h"

namespace meshgauge::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  meshgauge stats part.obj
  meshgauge stats models/ -o stats.jsonl --resume
  meshgauge check part.stl --expect 'topology.watertight==true'
  meshgauge diff before.obj after.obj --max-distance 0.1%

Exit status: 0 fine, 1 a check failed or the meshes differ, 2 bad usage, an unreadable input or a device fault.
Run 'meshgauge COMMAND --help' for a command's options.)";

constexpr const char* kStatsExamples = R"(Examples:
  meshgauge stats part.obj
  meshgauge stats part.stl --only area,volume --device cpu
  meshgauge stats scene.glb --by material --percentiles
  meshgauge stats models/ --where 'topology.watertight==false' --format table
  meshgauge stats models/ -o stats.jsonl --resume
  find . -name '*.ply' -print0 | meshgauge stats --files-from - -0 --format csv)";

constexpr const char* kCheckExamples = R"(Examples:
  meshgauge check part.stl --expect 'topology.watertight==true' --expect 'bounds.size[2]<=250'
  meshgauge check models/ --baseline golden.jsonl --update
  meshgauge check models/ --baseline golden.jsonl --tolerance area=1e-6 --junit results.xml)";

constexpr const char* kDiffExamples = R"(A length D is a number, or a percentage of A's diagonal such as 0.1%.

Examples:
  meshgauge diff before.obj after.obj
  meshgauge diff scan.ply decimated.glb --max-distance 0.1% --heatmap where.ply)";

constexpr const char* kNormalsExamples = R"(Examples:
  meshgauge normals part.obj -o part.obj --weight angle
  meshgauge normals part.stl --per triangle -o normals.npy)";

constexpr const char* kExportExamples = R"(Fields:
  triangle.  area normal indices face aspect_ratio component defects probability
  vertex.    position normal area curvature defects

Examples:
  meshgauge export part.stl --field triangle.defects -o defects.ply
  meshgauge export part.obj --field vertex.position --field vertex.curvature -o curvature.csv)";

constexpr const char* kSampleExamples =
    R"(The columns are x y z nx ny nz triangle pdf, with the pdf per unit area.

Examples:
  meshgauge sample part.obj -n 100000 --seed 7 -o points.npy
  meshgauge sample room.obj -n 4096 --weight emission -o lights.csv)";

constexpr const char* kReportExamples = R"(Example:
  meshgauge stats models/ -o stats.jsonl
  meshgauge report stats.jsonl -o report.html)";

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
      ->type_name("")
      ->group("Positionals");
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
  command.add_flag("--update", check.update, "Rewrite the entries that differ, instead of failing")
      ->needs(baseline);
  add_tolerance("--rtol", tolerances.relative, "Relative tolerance for reals. Default: 1e-9");
  add_tolerance("--atol", tolerances.absolute,
                "Absolute tolerance. Default: scaled to the mesh, so that rounding around zero passes");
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
  add_repeatable(command, "--ignore", tolerances.ignored, "FIELD", "Don't compare this field or section");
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
  command.add_option("A", diff.a, "The mesh to compare with")->type_name("")->required();
  command.add_option("B", diff.b, "The other mesh")->type_name("")->required();
  add_length("--max-distance", diff.request.max_distance,
             "Pass if the surfaces are at most this far apart. Default: only if identical");
  add_length("--accuracy", diff.request.accuracy, "How close the two bounds must come. Default: 0.01%");
  command
      .add_option("--heatmap", diff.heatmap, "Write A, with its vertices coloured by their distance from B")
      ->type_name("OUT.ply");
}

void add_array_files(CLI::App& command, ArrayOptions& arrays) {
  command.add_option("IN", arrays.input, "A mesh, or - for standard input")->type_name("")->required();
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
      const auto* const found = std::ranges::find(kArrayFieldNames, name);
      if (found == kArrayFieldNames.end()) {
        throw CLI::ValidationError("--field", "there is no field " + quote(name) + "; did you mean '" +
                                                  std::string(nearest_name(name, kArrayFieldNames)) + "'?");
      }
      request.fields.push_back(static_cast<ArrayField>(found - kArrayFieldNames.begin()));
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
              const auto* const found = std::ranges::find(kNormalWeights, text);
              if (found != kNormalWeights.end()) {
                request.normal_weight = static_cast<NormalWeight>(found - kNormalWeights.begin());
              }
              return text == "emission" || found != kNormalWeights.end();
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
        "check", "Hold meshes against rules or a baseline", kCheckExamples,
        [this](CLI::App& command) {
          add_check_options(command, check_);
          add_batch_options(command, batch_);
          add_shared_options(command, shared_);
        },
        [this] { return run_check(shared_, batch_, check_); });
    add(
        "diff", "Find how far two surfaces are apart", kDiffExamples,
        [this](CLI::App& command) {
          add_diff_options(command, diff_);
          add_shared_options(command, shared_);
        },
        [this] { return run_diff(shared_, diff_); });
    add_array_command("normals", "Compute normals and write them", kNormalsExamples, add_normals_options);
    add_array_command("export", "Write values for each triangle or vertex", kExportExamples,
                      add_export_options);
    add_array_command("sample", "Write random points on the surface", kSampleExamples, add_sample_options);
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

  void add_array_command(const char* name, const char* summary, const char* examples,
                         void (*add_options)(CLI::App&, ArrayOptions&)) {
    add(
        name, summary, examples,
        [=, this](CLI::App& command) {
          add_options(command, arrays_);
          add_shared_options(command, shared_);
        },
        [this] { return run_arrays(shared_, arrays_); });
  }

  CLI::App app_{"meshgauge measures meshes (OBJ, STL, PLY, OFF, glTF), with the same result on CPU and GPU.",
                "meshgauge"};
  std::function<Status()> action_;
  SharedOptions shared_;
  BatchOptions batch_;
  CheckOptions check_;
  DiffOptions diff_;
  ArrayOptions arrays_;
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
