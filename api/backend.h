// A place where meshes are measured: some CPU cores, or one stream of one GPU.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/comparison.h"
#include "core/report.h"
#include "core/table.h"
#include "io/input.h"
#include "io/read_options.h"

namespace meshgauge {

struct LoadOptions {
  std::optional<Format> format;
  std::optional<bool> weld;  // By default, as the format suggests.
  bool use_tinyobjloader = false;
  bool strict = false;
  bool timing = false;
  std::optional<std::string> asset_root;

  bool welds(Format found) const { return weld.value_or(welds_by_default(found)); }
};

// One caller at a time, on any thread.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Report measure(const Input& input, const LoadOptions& options, const Request& request,
                         Timeline& timeline) = 0;

  // `blamed` is set to the path of the input that an exception is about.
  virtual Comparison compare(const Input& a, const Input& b, const LoadOptions& options,
                             const ComparisonRequest& request, std::string& blamed, Timeline& timeline) = 0;

  // The report has the counts and the warnings.
  virtual Report tabulate(const Input& input, const LoadOptions& options, const TableRequest& request,
                          TableSink& sink, Timeline& timeline) = 0;
};

std::unique_ptr<Backend> make_cpu_backend(unsigned threads);

struct GpuDescription {
  std::string name;
  std::string compute_capability;
  int multiprocessors = 0;
  uint64_t memory_bytes = 0;
  std::string why_unusable;  // Empty if nothing speaks against it.
};

// The machine's GPUs. Tests put fakes in their place.
class Gpus {
 public:
  virtual ~Gpus() = default;

  // At least 1. Throws kNoDevice with the cause otherwise.
  virtual int count() = 0;
  virtual GpuDescription describe(int ordinal) = 0;

  // How many operations on doubles it can start in each cycle. Starts no context. Throws if it is unusable.
  virtual double double_precision_lanes(int ordinal) = 0;

  // `threads` feed it. A `block_size` of 0 is the one with the best occupancy.
  virtual std::unique_ptr<Backend> open(int ordinal, unsigned threads, int block_size) = 0;
};

// Starts nothing until it is asked something.
Gpus& cuda_gpus();

}  // namespace meshgauge
