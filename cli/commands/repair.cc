#include <fmt/ranges.h>

#include "app/operations/inspect.h"
#include "app/operations/repair_in_place.h"
#include "app/operations/repair_pipeline.h"
#include "cli/writing_command.h"
#include "io/text.h"
#include "io/write/original.h"
#include "report/inspection/inspection.h"

namespace meshgauge::cli {
namespace {

struct RepairCommandOptions {
  WritingOptions writing;
  RepairPipelineOptions pipeline;
};

void bind(CLI::App& parser, RepairCommandOptions& options) {
  options.writing.bind_output(parser);
  options.pipeline.bind(parser);
  options.writing.bind_inputs(parser);
}

class RepairRun {
 public:
  RepairRun(const RepairCommandOptions& options, WritingTask& task)
      : options_(options.pipeline), form_(options.writing.form), task_(task) {
    options_.suit(task.save);
  }

  Outcome run() {
    RepairPipeline pipeline(options_);
    if (task_.replaces_input) refuse_to_replace(task_.input, pipeline.losses());
    task_.with_surface([&](SurfaceHandle& surface) {
      pipeline.take_from(surface, task_.input.format, task_.threads, task_.timeline);
    });
    save(pipeline);
    const LoadOptions reading = reading_of_output(pipeline.report.file.value().unit);
    const Report result = measure_output(reading);
    const std::vector<Finding> remaining = findings_of(
        ReportView(result),
        as_read_with(
            {.was_repaired = true, .was_united = options_.unites, .was_remeshed = options_.remeshes()},
            reading, result.file));
    Json record = task_.record_of(pipeline.report);
    record.update(pipeline.facts_json());
    record["after"] = report_json(result);
    record["remaining"] = findings_json(remaining);
    Outcome outcome =
        outcome_of(record, is_closed_manifold(result) && !pipeline.is_short_of_union() ? Status::kFine
                                                                                       : Status::kDiffers);
    if (outcome.status != Status::kFine || output_is_terminal() || record["volume_guessed"] > kLargeGuess)
      outcome.message += summary(record, remaining, is_closed_manifold(result));
    return outcome;
  }

 private:
  static constexpr double kLargeGuess = 0.2;  // Of the volume. It is mentioned even in a pipeline.

  void save(RepairPipeline& pipeline) {
    HostMesh mesh = pipeline.finish(task_.threads, task_.timeline);
    if (task_.replaces_input) refuse_to_replace(task_.input, pipeline.losses());
    const bool is_as_it_was = !pipeline.has_changed() && !task_.load.units.may_move_vertices() &&
                              !form_.as_text && !form_.triangulates;
    if (is_as_it_was && task_.replaces_input) return;
    task_.write(std::move(mesh), pipeline.report, pipeline.gone, [&](const MeshFile& file) {
      if (task_.replaces_input) confirm_repair_in_place(task_.input, task_.load, file, task_.threads);
    });
  }

  // A format without a unit is read in the input's.
  LoadOptions reading_of_output(std::optional<double> metres_in_unit) const {
    const Format& format = *task_.save.writer->format;
    const bool lacks_unit = metres_in_unit && !format.unit && !format.states_unit;
    return {.asset_root = task_.load.asset_root,
            .default_unit = lacks_unit ? unit_of(*metres_in_unit) : std::nullopt};
  }

  // The file itself, so that the record says what any reader will find.
  Report measure_output(LoadOptions load) {
    load.format = task_.save.writer->format;
    try {
      const OpenOptions opening{.named_folders = task_.input.named_folders};
      Timeline unshown;
      const auto measure_on = [&](Backend& backend) {
        return backend.measure(open_input(task_.output, load, opening), load, request_for_findings(),
                               unshown);
      };
      Report after;
      if (task_.replaces_input) {
        // A job that the GPU fails is run again, and would then scale its input twice.
        after = measure_on(*make_cpu_backend(task_.threads));
      } else if (task_.group != nullptr) {
        after = measure_on(*task_.group);
      } else {
        after = task_.engine.measure(task_.output, load, request_for_findings(), task_.threads, opening);
      }
      task_.timeline.lap("verify");
      return after;
    } catch (const std::exception&) {
      const Error cause = current_error();
      throw Error(cause.code(),
                  fmt::format("{} was written, but can't be checked: {}", quote(task_.output), cause.what()));
    }
  }

  std::string summary(const Json& record, std::span<const Finding> remaining, bool is_sound) const {
    std::vector<std::string> done;
    for (const auto& [step, count] : record["changes"].items()) {
      if (count > 0) done.push_back(fmt::format("{} {}", step, count.dump()));
    }
    if (options_.remeshes()) done.insert(done.begin(), "remeshed");
    if (options_.unites && record["unite"]["changed"] == true) done.emplace_back("united");
    std::string text = fmt::format(
        "{}: {}a closed, oriented manifold; {}\n", printable(task_.output), is_sound ? "" : "NOT ",
        done.empty() ? "nothing was changed" : fmt::format("changes: {}", fmt::join(done, ", ")));
    if (const double guessed = record["volume_guessed"]; guessed > 0.01) {
      text +=
          fmt::format("  {} of its volume depends on how its holes were filled\n", percentage_text(guessed));
    }
    for (const Finding& finding : remaining)
      text += fmt::format("  {}. Try: {}\n", finding.message, finding.command());
    return text;
  }

  RepairPipelineOptions options_;
  const FormOptions& form_;
  WritingTask& task_;
};

Status run(const RepairCommandOptions& options) {
  write_meshes(options.writing, {.needs = request_for_findings().sections.needs() | needs::kReuse,
                                 .allows_multi_mesh = !options.pipeline.remeshes(),
                                 .keeps_format = true,
                                 .work = [&](WritingTask& task) { return RepairRun(options, task).run(); }});
}

}  // namespace

constexpr Command kRepairCommand{.name = "repair",
                                 .arguments = "[OPTIONS] PATH... -o OUT",
                                 .summary = "Repair meshes, and write them",
                                 .guesses = "fix mend heal clean remesh fill unite union boolean",
                                 .note = "It exits with 1 if a result isn't a closed, oriented manifold.",
                                 .examples = R"(
  meshgauge repair part.stl -o mended.stl
  meshgauge repair part.stl -o solid.stl --unite
  meshgauge repair part.stl -o solid.stl --remesh 256
  meshgauge repair leaves.glb -o solid.3mf --thickness 0.5%
  meshgauge repair parts/ -o mended/ --resume > records.jsonl)",
                                 .declare = declare_with<RepairCommandOptions, bind, run>};

}  // namespace meshgauge::cli
