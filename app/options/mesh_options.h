#pragma once

#include "app/backends/engine.h"
#include "app/options/option_kinds.h"

namespace meshgauge {

// --device, --threads and --block-size.
void bind_device(CLI::App& parser, DeviceOptions& device);

// The options of every command that reads a mesh.
struct MeshOptions {
  LoadOptions load;
  DeviceOptions device;

  void bind(CLI::App& parser);
};

}  // namespace meshgauge
