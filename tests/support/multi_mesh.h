// Groups of meshes, with and without a GPU.
#pragma once

#include "tests/support/reports.h"

namespace meshgauge::testing {

struct FakeCard {
  uint64_t memory = uint64_t{256} << 20;  // What it is believed to have.
  uint64_t free_memory = UINT64_MAX;
  std::function<void()> before_fetch = [] {};  // May throw.
};

// Runs the tasks of each launch, and their items, in a random order, in memory that holds garbage.
std::unique_ptr<MultiMeshRunner> shuffled_multi_mesh_runner(const FakeCard& card = {});

using NamedFiles = std::vector<std::pair<std::string, std::string>>;

// The sample files, sound and broken, and random meshes of many sizes in each format.
NamedFiles mixed_files(int random_meshes);

// All in one group. Each file's name is put in place of that in `asked`.
std::vector<Json> records_from(MultiMeshRunner& runner, const NamedFiles& files, const Asked& asked);

::testing::AssertionResult same_as_on_cpu(MultiMeshRunner& runner, const NamedFiles& files,
                                          const Asked& asked);

}  // namespace meshgauge::testing
