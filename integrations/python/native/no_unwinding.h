#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Calls function(argument). If that ends the thread, the thread sleeps for good instead.
void call_without_unwinding(void (*function)(void*), void* argument);

#ifdef __cplusplus
}
#endif
