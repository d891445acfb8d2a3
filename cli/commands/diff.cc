#include <fmt/ranges.h>

#include <filesystem>

#include "algorithms/measure/sections/counts.h"
#include "app/backends/tasks/compare.h"
#include "app/batch/pairing.h"
#include "app/batch/record_file.h"
#include "app/batch/side_file_search.h"
#include "app/operations/compare.h"
#include "app/operations/render.h"
#include "app/options/mesh_options.h"
#include "cli/batch_console.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "cli/diff_picture.h"
#include "cli/heatmap.h"
#include "cli/output_command.h"
#include "cli/resume_options.h"
#include "io/text.h"
#include "io/wording.h"
#include "io/write/array_file.h"
#include "report/comparison.h"

namespace meshgauge::cli {
namespace {

struct DiffOptions {
  std::string a;
  std::string b;
  ComparisonRequest request;
  std::optional<std::string> heatmap;
  std::optional<std::string> picture;
  PictureRequest drawing;
  BatchOptions batch;
  MeshOptions mesh;
};

void bind(CLI::App& parser, DiffOptions& options) {
  parser.add_option("A", options.a, "The mesh, point cloud or folder to compare with")->required();
  parser.add_option("B", options.b, "The other one")->required();
  bind_comparison(parser, options.request);
  parser
      .add_option("--heatmap", options.heatmap,
                  "Write A, with its vertices coloured by their distance from B")
      ->option_text("OUT.ply");
  parser.option_defaults()->group("A picture");
  CLI::Option* picture = parser
                             .add_option("--picture", options.picture,
                                         "Render each, coloured by its distance from the other. For two "
                                         "folders, a folder that gets those that differ")
                             ->option_text("OUT.png");
  bind_view(parser, options.drawing);
  parser.get_option("--view")->description("Default: from the side where they differ most");
  for (const char* name : {"--size", "--view"}) parser.get_option(name)->needs(picture);
  parser.get_option("--up")->group("Options")->description(
      "What is up in an OBJ, STL, PLY or OFF, and in the picture");
  parser.option_defaults()->group("Two folders");
  bind_filters(parser, options.batch.selection);
  options.batch.bind_records(parser);
  options.mesh.bind(parser);
}

bool is_cloud(const Report& report) { return report.find<CountsSection>()->triangles == 0; }

std::string describe_distance(const Comparison& result) {
  if (!result.differs_in(DifferenceKind::kShape)) {
    return result.differs_in(DifferenceKind::kOrientation)
               ? "they lie in the same place, but some of their faces point the opposite way"
               : "they have the same shape";
  }
  if (result.has_same_surface()) return "only their negative volumes do";
  const std::string lower = fmt::format("{:.6g}", result.lower());
  const std::string upper = fmt::format("{:.6g}", result.upper());
  if (result.lower() == 0 && !result.max_distance) {
    if (is_cloud(result.a) != is_cloud(result.b)) {
      return "they are at most " + upper +
             " apart, but one is a cloud, which passes only with --max-distance";
    }
    return "their surfaces are at most " + upper + " apart, but their triangles are not the same";
  }
  const Vec3 at = result.farther().at;
  return fmt::format(
      "they are {} apart near ({:.8g}, {:.8g}, {:.8g}){}", lower == upper ? lower : lower + " to " + upper,
      at.x, at.y, at.z,
      result.max_distance ? fmt::format(", and the limit is {:.6g}", *result.max_distance) : "");
}

// The gaps between a cloud's points count as distance, which is seldom what its owner means.
std::string advice_for_cloud(const Comparison& result) {
  const double from_cloud = (is_cloud(result.a) ? result.a_to_b : result.b_to_a).upper;
  if (is_cloud(result.a) == is_cloud(result.b) || result.is_one_way || from_cloud >= result.lower())
    return "";
  return fmt::format(
      "the cloud's points are all within {:.6g} of the surface; to judge only that, give it as A with "
      "--one-way",
      from_cloud);
}

std::string describe_attributes(const Comparison& result) {
  std::vector<std::string_view> names;
  for (const DifferenceKind kind : result.differences) {
    if (kind > DifferenceKind::kOrientation)
      names.push_back(kDifferenceKindNames.at(static_cast<size_t>(kind)));
  }
  if (names.empty()) return "";
  return fmt::format("they differ in their {}; --ignore {} would allow that", fmt::join(names, ", "),
                     fmt::join(names, ","));
}

std::string explanation_of(const Comparison& result, const Json& record) {
  std::string text;
  const auto add = [&](const std::string& line) { text += line.empty() ? "" : "meshgauge: " + line + '\n'; };
  for (const Warning& warning : result.warnings) add(warning.message);
  if (result.passed()) return text;
  add(fmt::format("{} and {} differ: {}", printable(result.a.file->path), printable(result.b.file->path),
                  describe_distance(result)));
  add(describe_attributes(result));
  add(advice_for_cloud(result));
  add(record.value("hint", ""));
  return text;
}

class Diff {
 public:
  explicit Diff(const DiffOptions& options)
      : options_(options), load_(options.mesh.load), engine_(options.mesh.device, complain) {
    outputs_.add_results("output", options.batch.output.value_or("-"));
  }

  Status run_on_files() {
    const FileSelection& selection = options_.batch.selection;
    if (options_.batch.output || !selection.includes.empty() || !selection.excludes.empty() ||
        selection.shards > 1) {
      throw Error(ErrorCode::kUsage, "-o, --include, --exclude and --shard apply only to two folders");
    }
    if (options_.a == "-" && options_.b == "-")
      throw Error(ErrorCode::kUsage, "standard input can be read only once");
    if (options_.heatmap) {
      if (array_format_of(*options_.heatmap) != ArrayFormat::kPly) {
        throw Error(ErrorCode::kUsage, "the heatmap " + quote(*options_.heatmap) + " must end in .ply");
      }
      add_picture("heatmap", *options_.heatmap);
      heatmap_.emplace(*options_.heatmap, engine_.threads());
    }
    if (options_.picture) {
      if (extension_of(*options_.picture) != "png")
        throw Error(ErrorCode::kUsage, "the picture " + quote(*options_.picture) + " must end in .png");
      add_picture("picture", *options_.picture);
    }
    outputs_.protect_side_files_of(std::array{job_of(options_.a), job_of(options_.b)}, load_);
    const Outcome outcome = compare(options_.a, options_.b, options_.picture, Json::object(), {}, {});
    print(outcome.text);
    print_message(outcome.message);
    return outcome.status;
  }

  Status run_on_folders() {
    if (options_.heatmap) throw Error(ErrorCode::kUsage, "--heatmap applies only to two files");
    if (options_.picture && extension_of(*options_.picture) == "png")
      throw Error(ErrorCode::kUsage, "for two folders, --picture must be a folder too");
    FileSelection selection = options_.batch.selection;
    selection.paths = {options_.a, options_.b};
    Pairing pairing(selection, outputs_, load_);
    FoundFiles& found = pairing.found;
    if (!found.has_mesh) throw Error(ErrorCode::kUsage, found.describe_lack());
    if (options_.picture) textures_.emplace(with_partners(pairing), load_);
    RecordFile output(options_.batch.output);
    for_terminal_ = output.is_terminal();
    Batch batch{engine_,
                [&](const Job& job) {
                  return for_distances(guess_workload(job.path, 2 * job.bytes, load_, Sections().needs()));
                },
                [&](const Job& job, const JobResources& resources) {
                  return compare_with_partner(job, pairing, resources);
                },
                [&](const Job& job, const Error& error) {
                  return Outcome{json_text(Report::of_failure(job.path, error), for_terminal_), "",
                                 Status::kTrouble};
                },
                !load_.timing && !options_.picture};
    ResumeSettings settings = resume_settings(*options_.batch.given, options_.batch.resume);
    settings.context_of = [&](const Job& job) { return pairing.partner_of(job).value_or(""); };
    output.keep_journal(settings, RecordFormat::of_json_with("identical"), selection, found, batch);
    output.start("");
    const Status status = run_on_console(
        batch, found.jobs, options_.batch.progress,
        [&](std::span<const Outcome> outcomes) { output.write(outcomes); },
        options_.batch.output ? "; add --resume to go on" : "");
    output.finish();
    if (!found.passed_over.empty()) {
      complain(found.describe_passed_over() +
               (found.passed_over.contains("point cloud") ? " (--include reads those that are .xyz)" : ""));
    }
    return status;
  }

 private:
  void add_picture(const std::string& role, const std::string& path) {
    outputs_.add_picture(role, path);
    outputs_.protect(options_.a, "an input");
    outputs_.protect(options_.b, "an input");
  }

  static Job job_of(const std::string& path) {
    std::error_code missing;
    const uint64_t bytes = std::filesystem::file_size(path, missing);
    return {path, missing ? 0 : bytes};
  }

  static std::vector<Job> with_partners(const Pairing& pairing) {
    std::vector<Job> jobs = pairing.found.jobs;
    for (const Job& job : pairing.found.jobs) {
      if (const auto partner = pairing.partner_of(job))
        jobs.emplace_back(job_of(*partner)).named_folders = job.named_folders;
    }
    return jobs;
  }

  // Most of the time for a small pair goes into the samples for the mean.
  static Workload for_distances(const Workload& of_both) { return for_comparing(of_both, 0.03); }

  // `start` has the members that the record starts with.
  Outcome compare(const std::string& first, const std::string& second,
                  const std::optional<std::string>& picture_path, Json start, const OpenOptions& open_options,
                  const JobResources& resources) {
    ComparisonRequest request = options_.request;
    request.heatmap = heatmap_.has_value();
    request.up = options_.drawing.up;
    const bool is_of_folders = start.contains("file");
    Comparison result;
    Timeline timeline;
    std::optional<Picture> picture;
    const auto draw = [&](SurfaceHandle& a, SurfaceHandle& b, const Comparison& compared) {
      if (picture_path && !(is_of_folders && compared.passed()))
        picture = draw_comparison(a, b, compared, options_.drawing, timeline);
    };
    std::string blamed = first;
    try {
      const Input a = open_mesh_or_points(first, load_, open_options);
      const Input b = open_mesh_or_points(blamed = second, load_, open_options);
      timeline.lap("open");
      Workload workload = workload_of(a, load_, Sections().needs());
      workload.bytes += b.source.size();
      resources.run(engine_, for_distances(workload), [&, opened = timeline](Backend& backend) {
        timeline = opened;
        result = compare_inputs(backend, a, b, load_, request, blamed, timeline, draw);
      });
    } catch (...) {
      Json record = report_json(Report::of_failure(blamed, current_error()));
      if (is_of_folders && blamed != first) record["b"] = std::exchange(record["file"], start["file"]);
      return {.text = json_text(record, for_terminal_),
              .message = describe_error(blamed, current_error()) + '\n',
              .status = Status::kTrouble,
              .error = current_error()};
    }
    if (heatmap_) write_heatmap(*heatmap_, result);
    start.update(comparison_json(result, load_.timing ? &timeline : nullptr));
    if (picture) {
      std::error_code ignored;  // Writing will name the cause.
      const std::filesystem::path folder = std::filesystem::path(picture_path.value()).parent_path();
      if (is_of_folders) std::filesystem::create_directories(folder, ignored);
      if (textures_) textures_->protect_from(picture_path.value());
      OutputFile file(picture_path.value());
      file.write(png_of(*picture));
      file.commit();
      if (open_options.dependencies != nullptr) open_options.dependencies->note_output(*picture_path);
      start["picture"] = path_json(*picture_path);
    }
    return {json_text(start, for_terminal_), explanation_of(result, start), status_of(start)};
  }

  Outcome compare_with_partner(const Job& job, const Pairing& pairing, const JobResources& resources) {
    Json record{{"schema", kSchemaVersion}, {"file", path_json(job.path)}};
    const bool is_first = pairing.is_in_first(job);
    if (const auto partner = is_first ? pairing.partner_of(job) : std::nullopt) {
      const auto picture = only_if(
          options_.picture.has_value(),
          (std::filesystem::path(options_.picture.value_or("")) / (pairing.way_to(job) + ".png")).string());
      return compare(job.path, *partner, picture, record,
                     {.named_folders = job.named_folders, .dependencies = resources.dependencies}, resources);
    }
    record.update({{"a", is_first ? record["file"] : Json()},
                   {"b", is_first ? Json() : record["file"]},
                   {"identical", false},
                   {"passed", false}});
    return {json_text(record, for_terminal_),
            fmt::format("meshgauge: {} has no partner in {}\n", printable(job.path),
                        printable(is_first ? options_.b : options_.a)),
            Status::kDiffers};
  }

  Status status_of(const Json& record) const {
    if (record.contains("error") || (load_.strict && !record.value("warnings", Json::array()).empty()))
      return Status::kTrouble;
    return record.at("passed") == true ? Status::kFine : Status::kDiffers;
  }

  const DiffOptions& options_;
  const LoadOptions& load_;
  Engine engine_;
  Outputs outputs_;
  std::optional<PieceFile> heatmap_;
  std::optional<SideFileGuard> textures_;  // For the pictures of two folders.
  bool for_terminal_ = output_is_terminal();
};

Status run(const DiffOptions& options) {
  check_freedom(options.request.freedom);
  std::error_code ignored;
  const bool a_is_folder = std::filesystem::is_directory(options.a, ignored);
  const bool are_folders = a_is_folder && std::filesystem::is_directory(options.b, ignored);
  if (a_is_folder && !std::filesystem::exists(options.b, ignored))
    throw Error(ErrorCode::kUsage, "A is a folder, but there is no folder " + quote(options.b));
  Diff diff(options);
  leave(are_folders ? diff.run_on_folders() : diff.run_on_files());
}

}  // namespace

constexpr Command kDiffCommand{
    .name = "diff",
    .arguments = "[OPTIONS] A B",
    .summary = "Find how far two surfaces are apart",
    .guesses = "compare distance hausdorff",
    .note = "A length D is a number, or a percentage of the diagonal of A's surface: 0.1%.",
    .examples = R"(
  meshgauge diff before.obj after.obj
  meshgauge diff scan.ply decimated.glb --max-distance 0.1% --heatmap where.ply
  meshgauge diff part.stl revised.3mf --align rigid --picture edit.png
  meshgauge diff scan.xyz model.stl --one-way --max-distance 0.2
  meshgauge diff golden/ built/ --max-distance 0.01% --picture failures/)",
    .declare = declare_with<DiffOptions, bind, run>};

}  // namespace meshgauge::cli
