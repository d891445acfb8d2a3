#include "gpu/executor.h"

#include <memory>

#include "core/interruption.h"
#include "gpu/check.h"

namespace meshgauge::gpu {
namespace {

// Below this the driver's own staging is as good as the ring.
constexpr size_t kRingFromBytes = 4 * PinnedRing::kSlotBytes;

auto recorded_event(Stream stream) {
  cudaEvent_t handle = nullptr;
  check(cudaEventCreate(&handle), "timing");
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event(handle, cudaEventDestroy);
  check(cudaEventRecord(handle, stream), "timing");
  return event;
}

}  // namespace

Executor::OwnedStream::OwnedStream(bool is_needed) {
  if (is_needed) check(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), "starting");
}

Executor::OwnedStream::~OwnedStream() {
  if (handle != nullptr) cudaStreamDestroy(handle);
}

Executor::Executor(Workers& workers, const Settings& settings)
    : workers_(workers), settings_(settings), stream_(!settings.stream), ring_(settings.device, stream()) {}

Executor::~Executor() { cudaStreamSynchronize(stream()); }

void Executor::wait() const {
  check(cudaStreamSynchronize(stream()), "running a kernel");
  InterruptionScope::stop_if_asked();
}

double Executor::milliseconds_of(const std::function<void()>& enqueue) const {
  const auto start = recorded_event(stream());
  enqueue();
  const auto stop = recorded_event(stream());
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "timing");
  return milliseconds;
}

void Executor::run(KernelRun launched, const std::function<void()>& enqueue) {
  if (kernels_ == nullptr) return enqueue();
  launched.milliseconds = milliseconds_of(enqueue);
  kernels_->push_back(std::move(launched));
}

void Executor::fill_bytes(char* destination, size_t bytes, uint8_t byte) const {
  if (bytes > 0) check(cudaMemsetAsync(destination, byte, bytes, stream()), "filling memory");
}

void Executor::copy_in(char* destination, const char* source, size_t bytes) {
  if (bytes >= kRingFromBytes) {
    ring_.upload(workers_, destination, bytes, [&](size_t offset, std::span<char> piece) {
      std::memcpy(piece.data(), source + offset, piece.size());
    });
  } else if (bytes > 0) {
    // From pageable memory, this returns only when `source` has been read.
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyHostToDevice, stream()), "uploading");
  }
}

void Executor::copy_out(char* destination, const char* source, size_t bytes) {
  if (bytes >= kRingFromBytes) {
    ring_.download(workers_, source, bytes, [&](size_t offset, std::span<char> piece) {
      std::memcpy(destination + offset, piece.data(), piece.size());
    });
  } else if (bytes > 0) {
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDeviceToHost, stream()), "downloading");
    wait();
  }
}

DeviceBuffer<char> Executor::upload_stream(size_t bytes, size_t padding, const PinnedRing::Visit& fill) {
  Buffer<char> buffer = allocate<char>(bytes + padding);
  fill_bytes(buffer.data() + bytes, padding, '\n');
  ring_.upload(workers_, buffer.data(), bytes, fill);
  wait();
  return buffer;
}

}  // namespace meshgauge::gpu
