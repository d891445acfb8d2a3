// The readers that work on a file's bytes in an executor's memory: the GPU's.
#pragma once

#include <atomic>

#include "core/timeline.h"
#include "io/lines/slice_reader.h"
#include "io/packed.h"
#include "io/readers.h"

namespace meshgauge {

// Nothing, if the file is one for the host's readers. upload(source, is_text) gives an optional buffer with
// the source's bytes and the padding. It may decline a text.
template <class Executor, class Upload>
std::optional<MeshOf<Executor>> read_resident(Executor& executor, const Input& input,
                                              const ReadOptions& options, const Upload& upload) {
  if (input.streamed_mesh) return std::nullopt;
  if (const std::optional<PackedLayout> layout = packed_layout(input, options)) {
    const auto bytes = upload(packed_bytes(*layout, input), false);
    return read_packed(executor, ResidentRecords<Executor>{executor, bytes->data()}, *layout, options);
  }
  const std::optional<lines::Layout> layout = lines::layout_of(input, options);
  const auto text = layout ? upload(input.source, true) : std::nullopt;
  if (!text) return std::nullopt;
  return lines::read_slices(executor, text->data(), *layout, input, options);
}

// Nothing for a text with a line of megabytes, which one thread would take longer to parse than the host the
// file.
template <class Executor>
std::optional<BufferOf<Executor, char>> upload_file(Executor& executor, const Source& source, bool is_text) {
  constexpr size_t kHugeLineBytes = size_t{1} << 20;
  std::atomic<bool> has_huge_line = false;
  auto bytes = executor.upload_stream(source.size(), kTextPadding, [&](size_t offset, std::span<char> piece) {
    source.read(offset, piece);
    if (is_text && piece.size() >= kHugeLineBytes &&
        std::ranges::none_of(piece, [](char c) { return is_line_end(c); })) {
      has_huge_line = true;
    }
  });
  return has_huge_line ? std::nullopt : std::optional(std::move(bytes));
}

// A mesh of any format, by the executor's readers or else the host's. on_upload(source) hears of each file.
template <class Executor, class OnUpload>
MeshOf<Executor> read_into_device(Executor& executor, const Input& input, const ReadOptions& options,
                                  Timeline& timeline, const OnUpload& on_upload) {
  const auto upload = [&](const Source& source, bool is_text) {
    auto bytes = upload_file(executor, source, is_text);
    on_upload(source);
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
  const HostMesh host_mesh =
      input.streamed_mesh ? HostMesh() : read_on_host(input, options, executor.workers());
  timeline.lap("read");
  MeshOf<Executor> mesh = upload_mesh(executor, input.streamed_mesh ? *input.streamed_mesh : host_mesh);
  timeline.lap("upload");
  return mesh;
}

}  // namespace meshgauge
