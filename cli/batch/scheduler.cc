#include "cli/batch/scheduler.h"

#include <algorithm>
#include <system_error>

namespace meshgauge::cli {
namespace {

// How far work may run ahead of a slow file or a slow reader. It bounds the memory of waiting results.
constexpr size_t kPendingPerCore = 256;

}  // namespace

Scheduler::Scheduler(size_t jobs, Resources budget, Plan plan, Work work)
    : jobs_(jobs),
      window_(kPendingPerCore * budget.cores),
      free_(budget),
      plan_(std::move(plan)),
      work_(std::move(work)) {
  try {
    while (threads_.size() < std::min<size_t>(jobs, budget.cores)) {
      threads_.emplace_back(&Scheduler::serve, this);
    }
  } catch (const std::system_error&) {
    if (threads_.empty()) throw Error(ErrorCode::kOutOfMemory, "no thread could be started");
  }
}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

// Jobs start strictly in order, so a large one is never starved by small ones.
bool Scheduler::can_start(Resources& need) const {
  need = plan_(taken_ + pending_.size());
  return pending_.size() < window_ && need.cores <= free_.cores && need.memory <= free_.memory;
}

void Scheduler::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    Resources need;
    const auto is_over = [&] { return stopping_ || taken_ + pending_.size() == jobs_; };
    changed_.wait(lock, [&] { return is_over() || can_start(need); });
    if (is_over()) return;
    const size_t job = taken_ + pending_.size();
    Slot& slot = pending_.emplace_back();
    free_ = {free_.cores - need.cores, free_.memory - need.memory};
    lock.unlock();
    Outcome outcome = work_(job, slot.bytes_read);
    lock.lock();
    slot.outcome = std::move(outcome);
    free_ = {free_.cores + need.cores, free_.memory + need.memory};
    changed_.notify_all();
    if (job == taken_) ready_.notify_one();
  }
}

std::vector<Outcome> Scheduler::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  ready_.wait_for(lock, patience, [&] { return !pending_.empty() && pending_.front().outcome; });
  std::vector<Outcome> outcomes;
  for (; !pending_.empty(); pending_.pop_front(), ++taken_) {
    std::optional<Outcome>& next = pending_.front().outcome;
    if (!next) break;
    outcomes.push_back(std::move(*next));
  }
  changed_.notify_all();
  return outcomes;
}

void Scheduler::for_each_pending(const std::function<void(size_t, uint64_t, bool)>& visit) {
  const std::scoped_lock lock(mutex_);
  size_t job = taken_;
  for (const Slot& slot : pending_) visit(job++, slot.bytes_read, slot.outcome.has_value());
}

}  // namespace meshgauge::cli
