// The report of `stats`.
#pragma once

#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"

namespace meshgauge {

struct ReportOptions {
  Request request;
  bool has_only = false;
  std::vector<std::string> where;

  // `notify` is as for bind_section_options().
  void bind(CLI::App& parser, const Notify& notify);
  void bind_where(CLI::App& parser);
};

Report measure_mesh(const LoadedMesh& mesh, const Request& request);

}  // namespace meshgauge
