// What normals and export share: each computes one table and writes it to a file.
#pragma once

#include "app/backends/tasks/tabulate.h"
#include "app/options/mesh_options.h"
#include "cli/command.h"

namespace meshgauge::cli {

struct TableOptions {
  std::string input;
  std::string output;
  TableRequest request;
  bool allows_obj = false;
  MeshOptions mesh;

  // Adds IN and -o.
  void bind_files(CLI::App& parser);
};

Status write_table(const TableOptions& options);

}  // namespace meshgauge::cli
