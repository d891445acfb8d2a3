// The findings and verdicts of `inspect`.
#pragma once

#include "app/operations/loaded_mesh.h"
#include "app/options/option_kinds.h"
#include "report/inspection/use.h"
#include "report/json.h"

namespace meshgauge {

// --for and --bed.
void bind_use(CLI::App& parser, IntendedUse& use);

// The use of a mesh that was read with these options, which the commands that findings suggest repeat.
// `file` is that of its report.
IntendedUse as_read_with(IntendedUse use, const LoadOptions& load,
                         const std::optional<FileReport>& file = std::nullopt);

struct InspectRequest {
  IntendedUse use;
  Request report{*read_sections("all", SectionsOption::kWith)};

  // `notify` is as for bind_section_options().
  void bind(CLI::App& parser, const Notify& notify);
};

// The record of `inspect --format json`.
Json inspect_mesh(const LoadedMesh& mesh, const InspectRequest& request);

}  // namespace meshgauge
