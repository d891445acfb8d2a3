#include "app/batch/scheduler.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/error.h"
#include "core/geometry/assertion.h"

namespace meshgauge {
namespace {

// How far work may run ahead of a slow file or a slow reader. It bounds the memory of waiting results.
constexpr size_t kPendingPerCore = 256;
constexpr size_t kPendingPerGroupThread = 4096;

// With fewer the launches cost more, and with more the fibres leave the cache.
constexpr size_t kLargestGroup = 400;
constexpr size_t kSmallestGroup = 32;

}  // namespace

Scheduler::Scheduler(size_t jobs, Resources budget, Plan plan, Work work, Groups groups)
    : jobs_(jobs),
      plan_(std::move(plan)),
      work_(std::move(work)),
      groups_(std::move(groups)),
      slots_(std::clamp<size_t>(jobs, 1,
                                kPendingPerCore * budget.cores + kPendingPerGroupThread * groups_.threads)),
      free_cores_(budget.cores),
      free_memory_(budget.memory),
      next_small_(first_from(0, true)),
      next_large_(first_from(0, false)) {
  start_threads(budget.cores);
}

void Scheduler::start_threads(unsigned cores) {
  const std::scoped_lock lock(mutex_);
  threads_.reserve(cores + groups_.threads);
  try {
    while (threads_.size() < std::min<size_t>(jobs_, cores)) threads_.emplace_back(&Scheduler::serve, this);
    for (; serving_groups_ < groups_.threads; ++serving_groups_)
      threads_.emplace_back(&Scheduler::serve_groups, this, serving_groups_);
  } catch (const std::system_error&) {
    if (threads_.empty()) throw Error(ErrorCode::kOutOfMemory, "no thread could be started");
  }
}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  may_start_.notify_all();
  may_claim_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

size_t Scheduler::first_from(size_t job, bool small) const {
  while (job < jobs_ && is_small(job) != small) ++job;
  return job;
}

size_t Scheduler::next_alone() const {
  return groups_.take_all && serving_groups_ > 0 ? next_large_ : std::min(next_small_, next_large_);
}

void Scheduler::pass(size_t job) {
  const bool small = job == next_small_;
  (small ? next_small_ : next_large_) = first_from(job + 1, small);
}

// Jobs start strictly in order, so a large one is never starved by small ones.
bool Scheduler::can_start(size_t job, Resources& need) const {
  if (job == jobs_ || job - taken_ >= slots_.size() || free_cores_ <= 0) return false;
  need = plan_(job);
  return need.cores <= free_cores_ && need.memory <= free_memory_;
}

void Scheduler::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    Resources need;
    const auto is_over = [&] { return stopping_ || std::min(next_small_, next_large_) == jobs_; };
    may_start_.wait(lock, [&] { return is_over() || can_start(next_alone(), need); });
    if (is_over()) return;
    const size_t job = next_alone();
    pass(job);
    free_cores_ -= need.cores;
    free_memory_ -= need.memory;
    // Each thread that starts wakes the next.
    if (free_cores_ > 0) may_start_.notify_one();
    lock.unlock();
    run_alone(job);
    lock.lock();
    free_cores_ += need.cores;
    free_memory_ += need.memory;
  }
}

void Scheduler::run_alone(size_t job) {
  try {
    finish(job, work_(job, bytes_read(job)));
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    slot_of(job).failure = std::current_exception();
    ready_.notify_one();
  }
}

void Scheduler::finish(size_t job, Outcome outcome) {
  const std::scoped_lock lock(mutex_);
  MG_ASSERT(!slot_of(job).is_finished());
  slot_of(job).outcome = std::move(outcome);
  if (job == taken_) ready_.notify_one();
}

void Scheduler::serve_groups(unsigned number) {
  try {
    groups_.serve(number, *this);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it holds no job, and the others go on.
  }
  const std::scoped_lock lock(mutex_);
  --serving_groups_;
  may_start_.notify_one();
}

// Groups get smaller towards the end, so that all threads finish together.
std::vector<size_t> Scheduler::next_group(uint64_t max_weight) const {
  const size_t max_jobs = std::clamp((jobs_ - next_small_) / groups_.threads, kSmallestGroup, kLargestGroup);
  std::vector<size_t> group;
  uint64_t weight = 0;
  for (size_t job = next_small_;
       job < std::min(jobs_, next_small_ + kPendingPerGroupThread / 2) && group.size() < max_jobs; ++job) {
    const uint64_t own = groups_.weight(job);
    weight += own;
    if (weight > max_weight && !group.empty()) break;
    if (own > 0) group.push_back(job);
  }
  return group;
}

std::vector<size_t> Scheduler::claim_group(uint64_t max_weight) {
  std::unique_lock lock(mutex_);
  std::vector<size_t> group;
  may_claim_.wait(lock, [&] {
    group = stopping_ ? std::vector<size_t>() : next_group(max_weight);
    return group.empty() || group.back() - taken_ < slots_.size();
  });
  if (!group.empty()) next_small_ = first_from(group.back() + 1, true);
  return group;
}

void Scheduler::count_busy_core(bool is_busy) {
  const std::scoped_lock lock(mutex_);
  free_cores_ += is_busy ? -1 : 1;
  if (!is_busy && free_cores_ > 0 && next_alone() < jobs_) may_start_.notify_one();
}

std::vector<Outcome> Scheduler::take(std::chrono::milliseconds patience) {
  // More at once would keep the other threads from the lock.
  constexpr size_t kMaxAtOnce = 1024;
  std::unique_lock lock(mutex_);
  ready_.wait_for(lock, patience, [&] { return slot_of(taken_).is_finished(); });
  if (slot_of(taken_).failure) std::rethrow_exception(slot_of(taken_).failure);
  std::vector<Outcome> outcomes;
  for (; slot_of(taken_).outcome && outcomes.size() < kMaxAtOnce; ++taken_) {
    outcomes.push_back(*std::exchange(slot_of(taken_).outcome, std::nullopt));
    slot_of(taken_).bytes_read = 0;
  }
  may_start_.notify_one();
  may_claim_.notify_all();
  return outcomes;
}

void Scheduler::for_each_pending(const std::function<void(size_t, uint64_t, bool)>& visit) {
  const std::scoped_lock lock(mutex_);
  for (size_t job = taken_; job < std::min(jobs_, taken_ + slots_.size()); ++job) {
    visit(job, slot_of(job).bytes_read, slot_of(job).is_finished());
  }
}

}  // namespace meshgauge
