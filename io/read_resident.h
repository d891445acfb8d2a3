// The readers that work on a file's bytes in an executor's memory: the GPU's.
#pragma once

#include "io/lines/slice_reader.h"
#include "io/packed.h"

namespace meshgauge {

// Nothing, if the file is one for the host's readers. upload(source, is_text) gives an optional buffer with the
// source's bytes and the padding. It may decline a text.
template <class Executor, class Upload>
std::optional<MeshOf<Executor>> read_resident(Executor& executor, const Input& input, const ReadOptions& options, const Upload& upload) {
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

}  // namespace meshgauge
