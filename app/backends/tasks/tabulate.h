#pragma once

#include "app/backends/backend.h"
#include "mesh/table.h"

namespace meshgauge {

struct TabulateTask {
  using Result = Warnings;
  const TableRequest& request;
  TableSink& sink;
};

// Loads just what the table needs. The report has the counts and the warnings.
Report tabulate_input(Backend& backend, const Input& input, const LoadOptions& options,
                      const TableRequest& request, TableSink& sink, Timeline& timeline);

}  // namespace meshgauge
