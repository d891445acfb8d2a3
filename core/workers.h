#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace meshgauge {

// A pool of threads that start when there is first more than one task. One caller at a time.
class Workers {
 public:
  // Gets a task's number and that of the thread running it, which is below size().
  using Task = std::function<void(std::size_t task, unsigned worker)>;

  // 0 means every core that this process may use.
  explicit Workers(unsigned threads = 0);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  unsigned size() const { return size_; }

  // Starts tasks 0 to count - 1 in order and waits for them. Once one throws no more are started, and
  // the exception of the lowest is rethrown: the same one that a single thread would meet.
  void run(std::size_t count, const Task& task);

  // Cuts [0, count) into ranges of `grain` and runs body(begin, end) on each.
  void run_ranges(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& body);

  // What body(begin, end) returns for each of those ranges, in their order.
  template <class Body>
  auto map_ranges(std::size_t count, std::size_t grain, const Body& body) {
    std::vector<decltype(body(count, count))> results((count + grain - 1) / grain);
    run_ranges(count, grain,
               [&](std::size_t begin, std::size_t end) { results[begin / grain] = body(begin, end); });
    return results;
  }

  // The same for a body that returns a vector. Those are joined.
  template <class Body>
  auto collect_ranges(std::size_t count, std::size_t grain, const Body& body) {
    decltype(body(count, count)) all;
    for (const auto& some : map_ranges(count, grain, body)) all.insert(all.end(), some.begin(), some.end());
    return all;
  }

  // They start again when there is work for them.
  void end_threads();

 private:
  void start_threads(std::size_t wanted);
  void serve(unsigned worker);
  void work(const Task& task, unsigned worker);

  unsigned size_;
  std::vector<std::thread> threads_;
  std::atomic<const Task*> task_ = nullptr;  // A thread looks at it only while it counts as busy.
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<std::uint32_t> busy_ = 0;
  std::atomic<bool> stopping_ = false;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::size_t failed_task_ = 0;
};

}  // namespace meshgauge
