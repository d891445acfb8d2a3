#include "core/workers.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/interruption.h"
#include "core/machine.h"
#include "geometry/host_device.h"

namespace meshgauge {

Workers::Workers(unsigned threads) : size_(threads == 0 ? usable_cores() : threads) {}

Workers::~Workers() { end_threads(); }

void Workers::end_threads() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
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
  start_threads(std::min<size_t>(count, size_) - 1);
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  ++round_;
  lock.unlock();
  wake_.notify_all();
  work(task, 0);
  lock.lock();
  // A thread that wakes from here on finds no task, so only those already working are awaited.
  task_ = nullptr;
  idle_.wait(lock, [&] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::run_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  run(divide_up(count, grain),
      [&](size_t range, unsigned) { body(range * grain, std::min(count, (range + 1) * grain)); });
}

void Workers::start_threads(size_t wanted) {
  try {
    while (threads_.size() < wanted) {
      threads_.emplace_back(&Workers::serve, this, static_cast<unsigned>(threads_.size() + 1), round_);
    }
  } catch (const std::system_error&) {
    return;  // Under a process limit, fewer threads give the same result.
  }
}

void Workers::serve(unsigned worker, size_t served_round) {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stopping_ || (task_ != nullptr && round_ != served_round); });
    if (stopping_) return;
    served_round = round_;
    const Task& task = *task_;
    ++busy_;
    lock.unlock();
    work(task, worker);
    lock.lock();
    if (--busy_ == 0) idle_.notify_one();
  }
}

void Workers::work(const Task& task, unsigned worker) {
  for (size_t index = next_++; index < count_; index = next_++) {
    try {
      InterruptionScope::stop_if_asked();
      task(index, worker);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      next_ = count_;
      if (!failure_ || index < failed_task_) {
        failure_ = std::current_exception();
        failed_task_ = index;
      }
    }
  }
}

}  // namespace meshgauge
