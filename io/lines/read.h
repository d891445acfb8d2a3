// Reading lines on the host. io/lines/slice_reader.h is the GPU's way.
#pragma once

#include "io/input.h"
#include "io/lines/chunks.h"
#include "io/lines/counts.h"

namespace meshgauge::lines {

// Nothing for a file that only its format's general reader can take.
std::optional<Layout> layout_of(const Input& input, const ReadOptions& options);

// `text` is the whole of the input. Nothing if a line isn't plain.
std::optional<HostMesh> read_chunks(const Layout& layout, const Text& text, const Input& input,
                                    const ReadOptions& options, Workers& workers);

// Where the line of the first face starts, or the text's size if it has too few lines.
uint64_t find_faces(const RecordLayout& layout, const Source& source, size_t chunk_bytes, Workers& workers);

// What a reader has found besides the arrays.
struct Tally {
  Counts counts;
  std::span<const NameRecord> records;
  std::string_view names;
};

// Each fills `info`, and returns whether the tally fits the layout.
bool describe(const ObjLayout& layout, const Tally& tally, const Input& input, const ReadOptions& options,
              MeshInfo& info);
bool describe(const FacetLayout& layout, const Tally& tally, const Input& input, const ReadOptions& options,
              MeshInfo& info);
bool describe(const RecordLayout& layout, const Tally& tally, const Input& input, const ReadOptions& options,
              MeshInfo& info);

void describe_counts(const Counts& counts, MeshInfo& info);

}  // namespace meshgauge::lines
