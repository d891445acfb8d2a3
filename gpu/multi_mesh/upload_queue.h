#pragma once

#include <functional>

#include "gpu/multi_mesh/device.h"

namespace meshgauge::multi_mesh {

// Collects bytes for the device. Those for neighbouring places go in one transfer.
class UploadQueue {
 public:
  // Gets the piece that starts at `offset`.
  using Fill = std::function<void(size_t offset, std::span<char> piece)>;

  explicit UploadQueue(Device& device) : device_(device) {}

  // What lies between their end and the next multiple of kAlignment is overwritten too.
  void write(char* to, size_t bytes, const Fill& fill);
  void write(char* to, std::span<const char> bytes);

  void send();
  void forget() { unsent_bytes_ = 0; }

 private:
  Device& device_;
  std::span<char> room_;  // In the latest slot. What is yet to be sent lies just before it.
  size_t unsent_bytes_ = 0;
  char* unsent_end_ = nullptr;  // On the device.
};

}  // namespace meshgauge::multi_mesh
