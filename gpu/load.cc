#include "gpu/load.h"

#include <algorithm>
#include <atomic>

#include "io/read_resident.h"
#include "io/readers.h"

namespace meshgauge::gpu {
namespace {

std::optional<DeviceBuffer<char>> upload_file(Executor& executor, const Source& source, bool is_text) {
  // One thread parses a whole line, which for megabytes would take longer than the host needs for the file.
  std::atomic<bool> has_huge_line = false;
  DeviceBuffer<char> bytes = executor.upload_stream(source.size(), kTextPadding, [&](size_t offset, std::span<char> piece) {
    source.read(offset, piece);
    if (is_text && piece.size() == PinnedRing::kSlotBytes && std::ranges::none_of(piece, [](char c) { return is_line_end(c); })) {
      has_huge_line = true;
    }
  });
  return has_huge_line ? std::nullopt : std::optional(std::move(bytes));
}

DeviceMesh upload_mesh(Executor& executor, const HostMesh& mesh) {
  const auto copy = [&]<class T>(const HostBuffer<T>& values) { return executor.upload<T>(values); };
  return {copy(mesh.positions), copy(mesh.triangles), copy(mesh.continues_face), copy(mesh.texcoords), copy(mesh.triangle_texcoords), copy(mesh.normals), copy(mesh.triangle_normals), mesh.info};
}

}  // namespace

DeviceMesh read_mesh(Executor& executor, const Input& input, const ReadOptions& options, Timeline& timeline) {
  const auto upload = [&](const Source& source, bool is_text) {
    auto bytes = upload_file(executor, source, is_text);
    timeline.lap("upload");
    return bytes;
  };
  if (auto mesh = read_resident(executor, input, options, upload)) {
    timeline.reader = "gpu";
    timeline.lap("read");
    return std::move(*mesh);
  }
  timeline.reader = host_reader_name(input, options);
  // A stream can't be read again, so its mesh stays on the host in case the GPU fails.
  const HostMesh host_mesh = input.streamed_mesh ? HostMesh() : read_on_host(input, options, executor.workers());
  timeline.lap("read");
  DeviceMesh mesh = upload_mesh(executor, input.streamed_mesh ? *input.streamed_mesh : host_mesh);
  timeline.lap("upload");
  return mesh;
}

}  // namespace meshgauge::gpu
