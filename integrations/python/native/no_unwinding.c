// This is C, where a cleanup handler is reached by longjmp. In C++ the system's unwinder would call into the
// module's private copy of the runtime, which aborts.
#include "integrations/python/native/no_unwinding.h"

#include <pthread.h>
#include <unistd.h>

static void sleep_for_good(void* unused) {
  (void)unused;
  for (;;) pause();
}

void call_without_unwinding(void (*function)(void*), void* argument) {
  pthread_cleanup_push(sleep_for_good, NULL);
  function(argument);
  pthread_cleanup_pop(0);
}
