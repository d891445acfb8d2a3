// Reads a text on all cores in one pass. A thread parses a chunk into arrays of its own. Where those go is
// known once all earlier chunks are counted, and whichever thread closes that gap copies them, so none ever
// waits.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "io/lines/collector.h"
#include "io/lines/read.h"

namespace meshgauge::lines {

// What is remembered of a chunk.
struct PlacedChunk {
  Counts before;
  size_t triangles = 0;
  uint32_t notes = 0;
  uint32_t needed_positions = 0;
  uint32_t needed_texcoords = 0;
  uint32_t needed_normals = 0;
  bool overlong = false;
  bool has_polygons = false;
  bool has_texcoords = false;
  bool has_normals = false;
  std::string_view kept_text;
  HostBuffer<char> kept_buffer;

  bool is_odd(const Counts& total) const {
    return notes != 0 || overlong || needed_positions > total.positions ||
           needed_texcoords > total.texcoords || needed_normals > total.normals;
  }
};

enum class OddChunks : uint8_t { kEndTheReading, kAreNoted, kKeepTheirText };

class ChunkReader {
 public:
  using Collect = std::function<void(std::string_view text, Collector& collector)>;

  ChunkReader(const ReadOptions& options, Workers& workers, OddChunks odd_chunks)
      : options_(options), workers_(workers), odd_chunks_(odd_chunks), spare_(workers.size()) {}

  // Appends to what was read before. False if an odd chunk has ended it.
  bool read(const Text& text, MayEnd may_end, const Collect& collect);

  // Its info is still empty.
  HostMesh finish();

  const ReadOptions& options() const { return options_; }
  Workers& workers() const { return workers_; }
  const std::deque<PlacedChunk>& chunks() const { return chunks_; }
  const Counts& total() const { return total_; }
  Tally tally() const { return {total_, records_, {names_.data(), names_.size()}}; }

 private:
  struct alignas(128) ParsedChunk {
    Collector collector;
    Counts counts;
    ChunkText text;
    HostBuffer<char> buffer;  // Only if the text may have to be kept.
    PlacedChunk* placed = nullptr;
  };
  using Parsed = std::unique_ptr<ParsedChunk>;

  struct alignas(128) Spare {
    std::vector<Parsed> chunks;
  };

  template <class Visit>
  void for_each_array(Collector& own, const Counts& before, const Visit& visit);
  std::vector<Parsed> place(size_t number, Parsed parsed);
  template <class T>
  void extend(HostBuffer<T>& all, size_t size, size_t likely_more);
  void store(ParsedChunk& parsed);
  template <class T>
  void fill_gaps(HostBuffer<T>& values, bool PlacedChunk::* written, T filler);
  void finish_layer(HostBuffer<Triangle>& layer, bool PlacedChunk::* written, uint32_t PlacedChunk::* needed,
                    uint64_t count);

  const ReadOptions& options_;
  Workers& workers_;
  OddChunks odd_chunks_;
  std::vector<Spare> spare_;  // For each worker.
  std::mutex placing_;
  std::deque<PlacedChunk> chunks_;
  size_t expected_chunks_ = 0;
  std::map<size_t, Parsed> unplaced_;
  std::shared_mutex growth_;  // Growing may move an array, so it waits for the copies in flight.
  std::atomic<uint64_t> kept_bytes_ = 0;
  Counts total_;
  HostMesh mesh_;
  HostBuffer<NameRecord> records_;
  HostBuffer<char> names_;
};

}  // namespace meshgauge::lines
