#include "gpu/load.h"

#include <algorithm>
#include <atomic>

#include "io/obj/slice_reader.h"
#include "io/packed.h"
#include "io/readers.h"

namespace meshgauge::gpu {
namespace {

// Nothing, if the file is one for the host's readers.
std::optional<DeviceMesh> read_on_device(Executor& executor, const Input& input, const ReadOptions& options,
                                         Timeline& timeline) {
  const auto layout = packed_layout(input, options);
  if (!layout && (input.format != &kObjFormat || options.use_tinyobjloader)) return std::nullopt;

  // One thread parses a whole line, which for megabytes would take longer than the host needs for the file.
  std::atomic<bool> has_huge_line = false;
  const DeviceBuffer<char> bytes =
      executor.upload_stream(input.source.size(), kTextPadding, [&](size_t offset, std::span<char> piece) {
        input.source.read(offset, piece);
        if (!layout && piece.size() == PinnedRing::kSlotBytes &&
            std::ranges::none_of(piece, [](char c) { return is_line_end(c); })) {
          has_huge_line = true;
        }
      });
  timeline.lap("upload");
  if (layout) {
    return read_packed(executor, ResidentRecords<Executor>{executor, bytes.data()}, *layout, options);
  }
  if (has_huge_line) return std::nullopt;
  return obj::read_slices(executor, bytes.data(), input, options);
}

}  // namespace

DeviceMesh read_mesh(Executor& executor, const Input& input, const ReadOptions& options, Timeline& timeline) {
  if (auto mesh = read_on_device(executor, input, options, timeline)) {
    timeline.reader = "gpu";
    timeline.lap("read");
    return std::move(*mesh);
  }
  timeline.reader = host_reader_name(input, options);
  HostMesh host_mesh = read_on_host(input, options, executor.workers());
  timeline.lap("read");
  DeviceMesh mesh = adopt_mesh(executor, std::move(host_mesh));
  timeline.lap("upload");
  return mesh;
}

}  // namespace meshgauge::gpu
