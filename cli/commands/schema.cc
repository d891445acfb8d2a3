#include "report/schema.h"

#include "cli/command.h"

namespace meshgauge::cli {
namespace {

Status print_schema() {
  print(report_schema());
  return Status::kFine;
}

}  // namespace

constexpr Command kSchemaCommand{.name = "schema",
                                 .summary = "Print the JSON Schema of the report",
                                 .declare = [](CLI::App& /*parser*/) -> Runner { return print_schema; }};

}  // namespace meshgauge::cli
