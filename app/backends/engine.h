// Chooses a back end for each input, and falls back to the CPU where that is allowed.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <span>
#include <thread>

#include "app/backends/cost.h"
#include "io/bytes/origin.h"

namespace meshgauge {

struct DeviceOptions {
  enum class Kind : uint8_t { kAuto, kCpu, kGpu };

  Kind kind = Kind::kAuto;
  std::optional<int> ordinal;  // Without one, every GPU may be used.
  unsigned threads = 0;        // 0 for all usable cores.
  int block_size = 0;
};

// What a batch may add to a path.
struct OpenOptions {
  const Origin* origin = nullptr;             // By default, as locate() finds it.
  std::atomic<uint64_t>* progress = nullptr;  // Counts the bytes read.
  std::shared_ptr<const NamedFolders> named_folders;
  Dependencies* dependencies = nullptr;  // Hears of the file and its side files.
};

Input open_input(const std::string& path, const LoadOptions& options, const OpenOptions& open_options = {},
                 const Streaming* streaming = nullptr);

// The same, but a file with the name of a list of points is read as a cloud, unless it holds a mesh.
Input open_mesh_or_points(const std::string& path, const LoadOptions& options,
                          const OpenOptions& open_options = {});

// Any number of threads may use one Engine at once.
class Engine {
 public:
  // `notify` hears when `auto` gives up on a GPU.
  explicit Engine(const DeviceOptions& options, Notify notify = {}, Gpus& gpus = cuda_gpus());

  unsigned threads() const { return threads_; }

  // Announces many files, which together may repay the start of a GPU. Call while nothing runs.
  void expect(std::span<const Workload> files);

  // Whether run() would try a GPU.
  bool prefers_gpu(const Workload& workload);

  // Calls work(backend), and perhaps again with the CPU's. That one gets `cpu_threads`, or all if it is 0.
  void run(const Workload& workload, unsigned cpu_threads, const std::function<void(Backend&)>& work);

  // With a `backend`, that is used, whatever comes of it.
  Report measure(const std::string& path, const LoadOptions& options, const Request& request,
                 unsigned cpu_threads = 0, const OpenOptions& open_options = {}, Backend* backend = nullptr);

  bool may_use_cpu() const { return options_.kind != DeviceOptions::Kind::kGpu; }

  // How many threads should run the small files through a MultiMeshRunner each. It starts nothing.
  unsigned multi_mesh_threads(std::span<const Workload> files) const;

  // For one of those threads. Null if no GPU is left, or if the cards turn out not to be worth their start.
  MultiMeshRunner* multi_mesh_runner(unsigned number, unsigned threads, std::span<const Workload> files);

  // After a fault that no later run would get past.
  void retire_multi_mesh(unsigned number, const Error& cause);

  // Call while nothing runs.
  MultiMeshProfile multi_mesh_profile() const;

 private:
  // One stream of a GPU. With two, one file is uploaded while another is measured.
  struct Lane {
    int ordinal;
    std::unique_ptr<Backend> backend;
    bool busy = false;
  };

  struct MultiMeshLane {
    int ordinal = 0;
    std::unique_ptr<MultiMeshRunner> multi_mesh_runner;
  };

  std::vector<int> ordinals();
  void list_lanes();
  MultiMeshLane& multi_mesh_lane(unsigned number);
  std::vector<int> working_ordinals();
  double double_lanes(const Source* source);
  double best_double_lanes();
  bool gpu_saves_over(double seconds, std::span<const Workload> files);
  bool try_gpus(const Source* source, const std::function<void(Backend&)>& work);
  std::jthread start_gpu_once_it_pays(Workload workload,
                                      const std::shared_ptr<const std::atomic<uint64_t>>& bytes);
  void start(Lane& lane, const Source* source);
  Lane* acquire_lane(const std::set<int>& tried, const Source* source);
  void release_lane(Lane& lane);
  void retire(int ordinal, const Error& cause);

  DeviceOptions options_;
  Notify notify_;
  Gpus& gpus_;
  unsigned threads_;
  bool is_batch_ = false;
  std::atomic<bool> start_is_paid_ = false;
  std::atomic<bool> gave_up_ = false;
  std::mutex mutex_;
  std::condition_variable lane_freed_;
  std::vector<Lane> lanes_;
  std::map<unsigned, MultiMeshLane> multi_mesh_lanes_;
  std::set<int> retired_;
  std::optional<Error> last_retirement_;
  std::once_flag cards_asked_;
  double double_lanes_ = 0;  // Of the best card that may be used. 0 if there is none.
};

}  // namespace meshgauge
