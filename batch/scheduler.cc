#include "batch/scheduler.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/error.h"
#include "geometry/assertion.h"

namespace meshgauge {
namespace {

// How far work may run ahead of a slow file or a slow reader. It bounds the memory of waiting results.
constexpr size_t kPendingPerCore = 256;

}  // namespace

Scheduler::Scheduler(size_t jobs, Resources budget, Plan plan, Work work)
    : jobs_(jobs),
      slots_(std::clamp<size_t>(jobs, 1, kPendingPerCore * budget.cores)),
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
  need = plan_(started_);
  return started_ - taken_ < slots_.size() && need.cores <= free_.cores && need.memory <= free_.memory;
}

void Scheduler::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    Resources need;
    const auto is_over = [&] { return stopping_ || started_ == jobs_; };
    changed_.wait(lock, [&] { return is_over() || can_start(need); });
    if (is_over()) return;
    const size_t job = started_++;
    Slot& slot = slot_of(job);
    slot.bytes_read = 0;
    MG_ASSERT(!slot.is_finished());
    free_ = {free_.cores - need.cores, free_.memory - need.memory};
    lock.unlock();
    std::optional<Outcome> outcome;
    std::exception_ptr failure;
    try {
      outcome = work_(job, slot.bytes_read);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    slot.outcome = std::move(outcome);
    slot.failure = failure;
    free_ = {free_.cores + need.cores, free_.memory + need.memory};
    changed_.notify_all();
    if (job == taken_) ready_.notify_one();
  }
}

std::vector<Outcome> Scheduler::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  ready_.wait_for(lock, patience, [&] { return slot_of(taken_).is_finished(); });
  if (slot_of(taken_).failure) std::rethrow_exception(slot_of(taken_).failure);
  std::vector<Outcome> outcomes;
  for (; slot_of(taken_).outcome; ++taken_) {
    outcomes.push_back(*std::exchange(slot_of(taken_).outcome, std::nullopt));
  }
  changed_.notify_all();
  return outcomes;
}

void Scheduler::for_each_pending(const std::function<void(size_t, uint64_t, bool)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (size_t job = taken_; job < started_; ++job) {
    visit(job, slot_of(job).bytes_read, slot_of(job).is_finished());
  }
}

}  // namespace meshgauge
