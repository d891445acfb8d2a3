#pragma once

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace meshgauge {

// After a read or a write has failed: whether to try it again. A pipe that another program has made
// non-blocking is first awaited, for POLLIN or POLLOUT.
inline bool await_retry(int descriptor, short event) {
  pollfd awaited{descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && (poll(&awaited, 1, -1) >= 0 || errno == EINTR));
}

// Owns an open file.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close();
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

  // False, with errno set, if the system reports that written data was lost.
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

}  // namespace meshgauge
