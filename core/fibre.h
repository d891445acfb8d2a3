#pragma once

#include <ucontext.h>

#include <cstddef>
#include <functional>

namespace meshgauge {

// Work with a stack of its own, which can stop in the middle and go on later. It stays on one thread.
class Fibre {
 public:
  // Throws std::bad_alloc.
  Fibre();
  Fibre(const Fibre&) = delete;
  Fibre& operator=(const Fibre&) = delete;
  ~Fibre();

  // The earlier work must have ended. `work` must not throw.
  void assign(std::function<void()> work) { work_ = std::move(work); }
  bool has_work() const { return static_cast<bool>(work_); }

  // Runs the work until it pauses or ends.
  void resume();

  // From within the work, but not from a catch block: a thread has only one list of caught exceptions.
  void pause();

 private:
  struct Context {
    ucontext_t registers{};
    const void* stack = nullptr;
    std::size_t stack_bytes = 0;
    void* for_sanitizer = nullptr;
  };

  [[noreturn]] static void serve(unsigned high, unsigned low) noexcept;
  static void switch_to(Context& next, Context& own);

  char* mapping_;
  Context inside_;
  Context outside_;
  std::function<void()> work_;
};

}  // namespace meshgauge
