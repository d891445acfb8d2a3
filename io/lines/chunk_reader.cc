#include "io/lines/chunk_reader.h"

#include "core/memory_budget.h"

namespace meshgauge::lines {
namespace {

constexpr size_t kMaxSpare = 8;

struct OddChunk : std::exception {};

void check_limits(const Counts& counts) {
  check_limit(counts.positions, limits::kVertices, "vertices");
  check_limit(counts.texcoords, limits::kVertices, "texture coordinates");
  check_limit(counts.normals, limits::kVertices, "normals");
  check_limit(counts.triangles, limits::kTriangles, "triangles");
}

void settle(Collector& own, const Counts& before) {
  own.position_layer.settle_triangles(before.positions);
  own.texcoord_layer.settle_triangles(before.texcoords);
  own.normal_layer.settle_triangles(before.normals);
  for (Corner& corner : own.element_corners) {
    own.position_layer.settle(corner.position, before.positions);
    own.texcoord_layer.settle(corner.texcoord, before.texcoords);
    own.normal_layer.settle(corner.normal, before.normals);
  }
  for (NameRecord& record : own.records) {
    record.first_triangle += before.triangles;
    record.line += before.lines;
  }
}

}  // namespace

// Calls visit(the mesh's array, the chunk's array, the chunk's offset in the former).
template <class Visit>
void ChunkReader::for_each_array(Collector& own, const Counts& before, const Visit& visit) {
  visit(mesh_.positions, own.positions, before.positions);
  visit(mesh_.triangles, own.position_layer.triangles, before.triangles);
  visit(mesh_.continues_face, own.continues_face, before.triangles);
  visit(records_, own.records, before.names);
  visit(names_, own.names, before.name_bytes);
  if (!options_.keep_attributes) return;
  visit(mesh_.texcoords.values, own.texcoords, before.texcoords);
  visit(mesh_.normals.values, own.normals, before.normals);
  visit(mesh_.texcoords.indices, own.texcoord_layer.triangles, before.triangles);
  visit(mesh_.normals.indices, own.normal_layer.triangles, before.triangles);
}

bool ChunkReader::read(const Text& text, MayEnd may_end, const Collect& collect) {
  const size_t first = chunks_.size();
  expected_chunks_ =
      first + (text.source == nullptr ? 0 : divide_up(text.source->size(), options_.chunk_bytes));
  const auto visit = [&](size_t number, const ChunkText& chunk, HostBuffer<char>& buffer, unsigned worker) {
    std::vector<Parsed>& spare = spare_[worker].chunks;
    if (spare.empty()) spare.push_back(std::make_unique<ParsedChunk>());
    Parsed parsed = std::move(spare.back());
    spare.pop_back();
    parsed->collector.clear();
    collect(chunk.text, parsed->collector);
    if (odd_chunks_ == OddChunks::kEndTheReading && (parsed->collector.notes != 0 || chunk.overlong)) {
      throw OddChunk();
    }
    if (odd_chunks_ == OddChunks::kKeepTheirText) std::swap(parsed->buffer, buffer);
    parsed->counts = parsed->collector.finish();
    parsed->text = chunk;
    for (Parsed& placed : place(first + number, std::move(parsed))) {
      store(*placed);
      if (spare.size() < kMaxSpare) spare.push_back(std::move(placed));
    }
  };
  try {
    for_each_chunk(text, options_.chunk_bytes, may_end, workers_, visit);
    return true;
  } catch (const OddChunk&) {
    return false;
  }
}

HostMesh ChunkReader::finish() {
  Collector none;
  for_each_array(none, {}, [](auto& all, const auto&, size_t) { all.trim(); });
  fill_gaps(mesh_.continues_face, &PlacedChunk::has_polygons, uint8_t{0});
  finish_layer(mesh_.texcoords.indices, &PlacedChunk::has_texcoords, &PlacedChunk::needed_texcoords,
               total_.texcoords);
  finish_layer(mesh_.normals.indices, &PlacedChunk::has_normals, &PlacedChunk::needed_normals,
               total_.normals);
  return std::move(mesh_);
}

// Returns the chunks whose place is now known, and has made room for them.
std::vector<ChunkReader::Parsed> ChunkReader::place(size_t number, Parsed parsed) {
  const std::scoped_lock lock(placing_);
  unplaced_.emplace(number, std::move(parsed));
  std::vector<Parsed> placed;
  while (!unplaced_.empty() && unplaced_.begin()->first == chunks_.size()) {
    ParsedChunk& next = *placed.emplace_back(std::move(unplaced_.extract(unplaced_.begin()).mapped()));
    next.placed = &chunks_.emplace_back(PlacedChunk{total_});
    total_.merge(next.counts);
    check_limits(total_);
    const size_t chunks_to_come = expected_chunks_ - std::min(expected_chunks_, chunks_.size());
    for_each_array(next.collector, next.placed->before, [&](auto& all, const auto& part, size_t offset) {
      if (!part.empty()) extend(all, offset + part.size(), part.size() * chunks_to_come);
    });
  }
  return placed;
}

// Moving an array stalls every thread, so it gets room for `likely_more` too. That may be far too much, and
// counts towards the limit on memory, so near the limit it gets only what is needed.
template <class T>
void ChunkReader::extend(HostBuffer<T>& all, size_t size, size_t likely_more) {
  std::unique_lock moving(growth_, std::defer_lock);
  if (!all.has_room_for(size)) moving.lock();
  try {
    // A low guess is left to resize(), which grows by half.
    if (moving && workers_.size() > 1 && likely_more >= size / 2 &&
        is_memory_ample_for((size + likely_more) * sizeof(T)))
      all.reserve(size + likely_more);
    all.resize(size);
  } catch (const std::bad_alloc&) {
    all.reserve(size);
    all.resize(size);
  }
}

void ChunkReader::store(ParsedChunk& parsed) {
  Collector& own = parsed.collector;
  const Counts before = parsed.placed->before;
  settle(own, before);
  const std::shared_lock staying(growth_);
  for_each_array(own, before, [](auto& all, const auto& part, size_t offset) {
    if (!part.empty()) std::ranges::copy(part, all.data() + offset);
  });
  *parsed.placed = {before,
                    parsed.counts.triangles,
                    own.notes,
                    own.position_layer.needed,
                    own.texcoord_layer.needed,
                    own.normal_layer.needed,
                    parsed.text.overlong,
                    !own.continues_face.empty(),
                    !own.texcoord_layer.triangles.empty(),
                    !own.normal_layer.triangles.empty()};
  Counts so_far = before;
  so_far.merge(parsed.counts);
  if (odd_chunks_ == OddChunks::kKeepTheirText && parsed.placed->is_odd(so_far)) {
    parsed.placed->kept_text = parsed.text.text;
    parsed.placed->kept_buffer = std::move(parsed.buffer);
    check_stream_size(kept_bytes_ += parsed.text.text.size());
  }
}

// Writes the part of an optional array that belongs to chunks which had no use for it.
template <class T>
void ChunkReader::fill_gaps(HostBuffer<T>& values, bool PlacedChunk::* written, T filler) {
  if (values.empty()) return;
  values.resize(total_.triangles);
  for (const PlacedChunk& chunk : chunks_) {
    if (!(chunk.*written)) std::fill_n(values.data() + chunk.before.triangles, chunk.triangles, filler);
  }
}

void ChunkReader::finish_layer(HostBuffer<Triangle>& layer, bool PlacedChunk::* written,
                               uint32_t PlacedChunk::* needed, uint64_t count) {
  if (count == 0) layer = {};
  if (layer.empty()) return;
  fill_gaps(layer, written, kNoIndices);
  for (const PlacedChunk& chunk : chunks_) {
    if (chunk.*needed <= count) continue;
    for (Triangle& triangle : std::span(layer).subspan(chunk.before.triangles, chunk.triangles)) {
      for (uint32_t* index : {&triangle.a, &triangle.b, &triangle.c}) {
        *index = *index < count ? *index : kNone;
      }
    }
  }
}

}  // namespace meshgauge::lines
