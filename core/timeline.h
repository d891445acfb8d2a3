// What --timing reports.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace meshgauge {

struct KernelRun {
  std::string name;
  int block = 0;
  int grid = 0;
  double occupancy = 0;
  double milliseconds = 0;
};

class Timeline {
 public:
  // Gives the time since the last lap to `stage`.
  void lap(const std::string& stage) {
    const auto now = std::chrono::steady_clock::now();
    const double elapsed = std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
    for (auto& [name, milliseconds] : stages) {
      if (name != stage) continue;
      milliseconds += elapsed;
      return;
    }
    stages.emplace_back(stage, elapsed);
  }

  bool times_kernels = false;  // That makes a GPU wait for each.
  std::string device;
  std::string reader;
  unsigned threads = 0;
  std::optional<std::string> gpu_name;
  std::optional<std::uint64_t> peak_gpu_bytes;
  std::vector<std::pair<std::string, double>> stages;
  std::vector<KernelRun> kernels;

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace meshgauge
