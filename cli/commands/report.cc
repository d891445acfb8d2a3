// The page has one row of data for each file. Its own script does the rest.
#include "app/options/mesh_options.h"
#include "cli/command.h"
#include "cli/page/shape_groups.h"
#include "cli/page/thumbnails.h"
#include "io/text.h"
#include "report/saved_reports.h"

namespace meshgauge::cli {
namespace {

struct PageOptions {
  std::string stats;
  std::string output;
  bool has_thumbnails = false;
  uint64_t max_thumbnails = 500;
  std::optional<UpAxis> up;
  std::optional<std::string> asset_root;
  DeviceOptions device;
};

void bind(CLI::App& parser, PageOptions& options) {
  parser
      .add_option("STATS", options.stats,
                  "The JSON of stats, check, inspect or diff, or - for standard input")
      ->required();
  parser.add_option("-o,--output", options.output, "The page to write")->option_text("OUT.html")->required();
  CLI::Option* thumbnails =
      parser.add_flag("--thumbnails", options.has_thumbnails,
                      "Add pictures. Run it in the folder where the meshes were measured");
  with_value(parser.add_option("--max-thumbnails", options.max_thumbnails,
                               "Those that most need attention get one. Default: 500"),
             whole_number(1, 20'000), "N")
      ->needs(thumbnails);
  with_value(parser.add_option("--up", options.up, "In the pictures. Default: as 'render' has it"),
             enumerator_of(kUpAxisNames))
      ->needs(thumbnails);
  parser.add_option("--asset-root", options.asset_root, "A folder that the meshes' side files may lie under")
      ->option_text("DIR")
      ->check(CLI::ExistingDirectory)
      ->needs(thumbnails);
  bind_device(parser, options.device);
}

constexpr std::string_view kBody =
#include "cli/page/collection_body.inc"
    ;
constexpr std::string_view kScript =
#include "cli/page/collection_script.inc"
    ;

Status run(const PageOptions& options) {
  Outputs outputs;
  outputs.add_results("output", options.output);
  outputs.protect(options.stats, "the input");
  PageFile page(options.output, kBody, kScript);
  Thumbnails thumbnails(options.max_thumbnails, options.up, options.asset_root);
  ShapeGroups groups;
  read_saved_reports(options.stats, true, complain, [&](const SavedReport& saved) {
    const CollectionRow row = collection_row_of(saved.record);
    page.add("rows", row.cells);
    groups.offer(saved.record);
    if (options.has_thumbnails) thumbnails.offer(saved.record, row);
  });
  Engine engine(options.device, complain);
  for (const std::vector<size_t>& rows : groups.find(engine, options.asset_root)) {
    page.add("duplicates", rows);
    thumbnails.favour(rows);
  }
  thumbnails.draw(engine, page);
  Json members = collection_layout();
  members["source"] = escape_invalid_utf8(options.stats);
  members["mostThumbnails"] = options.has_thumbnails ? options.max_thumbnails : 0;
  page.commit(members);
  leave(Status::kFine);
}

}  // namespace

constexpr Command kReportCommand{.name = "report",
                                 .arguments = "[OPTIONS] STATS -o OUT.html",
                                 .summary = "Write one HTML page about a whole collection",
                                 .guesses = "html page",
                                 .examples = R"(
  meshgauge report stats.jsonl -o report.html --thumbnails
  meshgauge report verdicts.jsonl -o failures.html
  cat stats-*.jsonl | meshgauge report - -o report.html)",
                                 .declare = declare_with<PageOptions, bind, run>};

}  // namespace meshgauge::cli
