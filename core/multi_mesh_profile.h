#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace meshgauge {

// Where the threads that run many meshes per GPU launch spent their time.
struct MultiMeshProfile {
  std::uint64_t groups = 0;
  std::uint64_t meshes = 0;
  std::uint64_t rounds = 0;
  std::uint64_t launches = 0;
  std::uint64_t device_bytes = 0;
  std::map<std::string, double> seconds;

  void merge(const MultiMeshProfile& other) {
    groups += other.groups;
    meshes += other.meshes;
    rounds += other.rounds;
    launches += other.launches;
    device_bytes += other.device_bytes;
    for (const auto& [name, own] : other.seconds) seconds[name] += own;
  }
};

}  // namespace meshgauge
