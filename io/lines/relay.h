#pragma once

#include <condition_variable>
#include <deque>

#include "core/workers.h"

namespace meshgauge::lines {

// One thread calls make(item) until that returns false, and the others call use(item, worker) on each. The
// maker lends a hand only when they fall behind, so it needs no other thread. Items are used again, and few
// exist.
template <class Item, class Make, class Use>
void relay(Workers& workers, const Make& make, const Use& use) {
  // Enough to keep up with any decoder.
  constexpr size_t kMaxThreads = 8;
  const size_t threads = std::min<size_t>(workers.size(), kMaxThreads);
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Item> made;
  std::vector<Item> spare;
  bool is_over = false;

  const auto use_next = [&](std::unique_lock<std::mutex>& lock, unsigned worker) {
    Item item = std::move(made.front());
    made.pop_front();
    lock.unlock();
    use(item, worker);
    lock.lock();
    spare.push_back(std::move(item));
  };
  const auto make_all = [&](std::unique_lock<std::mutex>& lock, unsigned worker) {
    while (!is_over) {
      while (made.size() > 2 * (threads - 1)) use_next(lock, worker);
      Item item = spare.empty() ? Item() : std::move(spare.back());
      if (!spare.empty()) spare.pop_back();
      lock.unlock();
      const bool was_made = make(item);
      lock.lock();
      if (was_made) made.push_back(std::move(item));
      is_over = is_over || !was_made;
      changed.notify_one();
    }
    changed.notify_all();
  };
  workers.run(threads, [&](size_t task, unsigned worker) {
    std::unique_lock lock(mutex);
    try {
      if (task == 0) make_all(lock, worker);
      while (changed.wait(lock, [&] { return is_over || !made.empty(); }), !made.empty()) {
        use_next(lock, worker);
      }
    } catch (...) {
      if (!lock) lock.lock();
      is_over = true;
      changed.notify_all();
      throw;
    }
  });
}

}  // namespace meshgauge::lines
