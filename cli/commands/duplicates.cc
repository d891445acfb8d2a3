#include "app/operations/duplicates.h"

#include "cli/batch_console.h"
#include "cli/batch_options.h"
#include "cli/command.h"
#include "io/bytes/output_file.h"

namespace meshgauge::cli {
namespace {

struct DuplicatesOptions {
  DuplicatesRequest request;
  bool fails = false;
  std::optional<std::string> output;
  ProgressMode progress = ProgressMode::kAuto;
};

void bind(CLI::App& parser, DuplicatesOptions& options) {
  parser.add_flag("--fail", options.fails, "Exit with 1 if there are duplicates");
  parser.add_option("-o,--output", options.output, "Write to this file")->option_text("FILE");
  bind_progress(parser, options.progress);
  options.request.bind(parser);
}

Status run(const DuplicatesOptions& options) {
  const DuplicatesRequest& request = options.request;
  Outputs outputs;
  outputs.add_results("output", options.output.value_or("-"));
  for (const std::string& path : request.saved_reports) outputs.protect(path, "an input");
  ShapeCollection collection = ShapeCollection::of(request, outputs, complain);
  OutputFile output(options.output.value_or("-"));
  Engine engine(request.mesh.device, complain);
  const FoundDuplicates found =
      find_duplicates(collection, request, engine, run_without_output(options.progress));
  protect_earlier_results({.has_mesh = found.errors.size() < collection.files.size()}, options.output);
  const bool for_terminal = options.output.value_or("-") == "-" && output_is_terminal();
  found.for_each_record(collection,
                        [&](const Json& record) { output.write(json_text(record, for_terminal)); });
  output.commit();
  if (found.grouping.crowded_files > 0) complain(found.describe_crowding());
  if (!found.errors.empty()) leave(Status::kTrouble);
  leave(options.fails && !found.grouping.groups.empty() ? Status::kDiffers : Status::kFine);
}

}  // namespace

constexpr Command kDuplicatesCommand{
    .name = "duplicates",
    .arguments = "[OPTIONS] PATH...",
    .summary = "Find the same shape in any pose, size, format or tessellation",
    .guesses = "dedupe dedup deduplicate twins similar",
    .note =
        "It prints a record for each group. A length D is a number, or a percentage of\nthe diagonal of the "
        "group's first.",
    .examples = R"(
  meshgauge duplicates models/
  meshgauge duplicates parts/ --align rigid --max-distance 0.01% --fail
  meshgauge duplicates --from shard0.jsonl --from shard1.jsonl -o groups.jsonl)",
    .declare = declare_with<DuplicatesOptions, bind, run>};

}  // namespace meshgauge::cli
