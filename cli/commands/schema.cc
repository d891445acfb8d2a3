#include "report/schema.h"

#include "cli/command.h"

namespace meshgauge::cli {
namespace {

Status run() {
  print(report_schema());
  return Status::kFine;
}

}  // namespace

constexpr Command kSchemaCommand{.name = "schema",
                                 .summary = "Print the JSON Schema of the report",
                                 .declare = [](CLI::App& /*parser*/) -> Runner { return run; }};

}  // namespace meshgauge::cli
