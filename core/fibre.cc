#include "core/fibre.h"

#include <sys/mman.h>

#include <cstdint>
#include <exception>
#include <new>

#include "core/geometry/host_device.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace meshgauge {
namespace {

// Only the pages that are touched take memory.
constexpr size_t kStackBytes = size_t{1} << 20;
constexpr size_t kGuardBytes = size_t{64} << 10;

char* map_stack() {
  void* mapping = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  if (mprotect(mapping, kGuardBytes, PROT_NONE) == 0) return static_cast<char*>(mapping);
  munmap(mapping, kGuardBytes + kStackBytes);
  throw std::bad_alloc();
}

}  // namespace

Fibre::Fibre() : mapping_(map_stack()), inside_{.stack = mapping_ + kGuardBytes, .stack_bytes = kStackBytes} {
  getcontext(&inside_.registers);
  inside_.registers.uc_stack = {.ss_sp = mapping_ + kGuardBytes, .ss_size = kStackBytes};
  // makecontext passes only ints.
  const auto address = reinterpret_cast<uint64_t>(this);
  makecontext(&inside_.registers, reinterpret_cast<void (*)()>(serve), 2,
              static_cast<unsigned>(address >> 32), static_cast<unsigned>(address));
#ifdef __SANITIZE_THREAD__
  inside_.for_sanitizer = __tsan_create_fiber(0);
#endif
}

Fibre::~Fibre() {
  MG_ASSERT(!has_work());
#ifdef __SANITIZE_THREAD__
  __tsan_destroy_fiber(inside_.for_sanitizer);
#endif
  munmap(mapping_, kGuardBytes + kStackBytes);
}

void Fibre::serve(unsigned high, unsigned low) noexcept {
  Fibre& fibre = *reinterpret_cast<Fibre*>(uint64_t{high} << 32 | low);  // NOLINT(performance-no-int-to-ptr)
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, &fibre.outside_.stack, &fibre.outside_.stack_bytes);
#endif
  while (true) {
    fibre.work_();
    fibre.work_ = nullptr;
    fibre.pause();
  }
}

void Fibre::switch_to(Context& next, Context& own) {
#ifdef __SANITIZE_THREAD__
  own.for_sanitizer = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(next.for_sanitizer, 0);
#endif
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(&own.for_sanitizer, next.stack, next.stack_bytes);
#endif
  swapcontext(&own.registers, &next.registers);
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(own.for_sanitizer, &next.stack, &next.stack_bytes);
#endif
}

void Fibre::resume() { switch_to(inside_, outside_); }

void Fibre::pause() {
  MG_ASSERT(!std::current_exception() && std::uncaught_exceptions() == 0);
  switch_to(outside_, inside_);
}

}  // namespace meshgauge
