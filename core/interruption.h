// Lets a library's caller stop long work.
#pragma once

#include <functional>

namespace meshgauge {

// No Error, so that nothing takes it for a file's or a device's fault and goes on.
struct Interrupted {};

// While one lives, work on the thread that made it often calls `wants_to_stop`, and throws Interrupted on a
// yes.
class InterruptionScope {
 public:
  explicit InterruptionScope(std::function<bool()> wants_to_stop);
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope();

  static void stop_if_asked();

 private:
  std::function<bool()> wants_to_stop_;
  const InterruptionScope* outer_;
};

}  // namespace meshgauge
