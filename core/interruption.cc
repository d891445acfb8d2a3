#include "core/interruption.h"

#include <utility>

namespace meshgauge {
namespace {

thread_local const InterruptionScope* innermost = nullptr;

}  // namespace

InterruptionScope::InterruptionScope(std::function<bool()> wants_to_stop)
    : wants_to_stop_(std::move(wants_to_stop)), outer_(std::exchange(innermost, this)) {}

InterruptionScope::~InterruptionScope() { innermost = outer_; }

void InterruptionScope::stop_if_asked() {
  if (innermost != nullptr && innermost->wants_to_stop_()) throw Interrupted();
}

}  // namespace meshgauge
