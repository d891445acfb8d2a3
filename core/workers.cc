#include "core/workers.h"

#include <immintrin.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/geometry/host_device.h"
#include "core/interruption.h"
#include "core/machine.h"
#include "core/spill.h"

namespace meshgauge {
namespace {

// The steps of a report follow each other sooner than a sleeping thread wakes.
void await_change(const std::atomic<uint32_t>& value, uint32_t old) {
  constexpr auto kSpinning = std::chrono::microseconds(200);
  const auto end = std::chrono::steady_clock::now() + kSpinning;
  while (value == old && std::chrono::steady_clock::now() < end) _mm_pause();
  value.wait(old);
}

}  // namespace

Workers::Workers(unsigned threads) : size_(threads == 0 ? usable_cores() : threads) {}

Workers::~Workers() { end_threads(); }

void Workers::end_threads() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
  stopping_ = false;
}

void Workers::run(size_t count, const Task& task) {
  if (count <= 1 || size_ == 1) {
    for (size_t index = 0; index < count; ++index) {
      InterruptionScope::stop_if_asked();
      task(index, 0);
    }
    return;
  }
  count_ = count;
  next_ = 0;
  task_ = &task;
  ++round_;
  round_.notify_all();
  start_threads(std::min<size_t>(count, size_) - 1);
  work(task, 0);
  // A thread that wakes from here on finds no task, so only those already working are awaited.
  task_ = nullptr;
  for (uint32_t busy = busy_; busy != 0; busy = busy_) await_change(busy_, busy);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::run_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  run(divide_up(count, grain),
      [&](size_t range, unsigned) { body(range * grain, std::min(count, (range + 1) * grain)); });
}

void Workers::start_threads(size_t wanted) {
  try {
    while (threads_.size() < wanted && next_ < count_) {
      threads_.emplace_back(&Workers::serve, this, static_cast<unsigned>(threads_.size() + 1));
    }
  } catch (const std::exception&) {
    return;  // Under a limit on processes or memory, fewer threads give the same result.
  }
}

void Workers::serve(unsigned worker) {
  for (uint32_t round = round_; !stopping_; round = round_) {
    ++busy_;
    if (const Task* task = task_) work(*task, worker);
    if (--busy_ == 0) busy_.notify_one();
    await_change(round_, round);
  }
}

void Workers::work(const Task& task, unsigned worker) {
  for (size_t index = next_++; index < count_; index = next_++) {
    try {
      InterruptionScope::stop_if_asked();
      keep_within_memory();
      task(index, worker);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      next_ = count_;
      if (!failure_ || index < failed_task_) {
        failure_ = std::current_exception();
        failed_task_ = index;
      }
    }
  }
}

}  // namespace meshgauge
