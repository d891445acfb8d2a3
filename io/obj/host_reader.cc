// Reads OBJ on all cores in one pass. A thread parses a chunk into arrays of its own. Where those go is known
// once all earlier chunks are counted, and whichever thread closes that gap copies them, so none ever waits.
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "io/obj/audit.h"
#include "io/obj/describe.h"
#include "io/obj/plain_lines.h"
#include "io/obj/readers.h"

namespace meshgauge::obj {
namespace {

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
};

struct alignas(128) ParsedChunk {
  Collector collector;
  Counts counts;
  size_t chunk = 0;
  bool overlong = false;
};

struct alignas(128) Scratch {
  HostBuffer<char> text;
  std::vector<std::unique_ptr<ParsedChunk>> spare;
};

class HostReader {
 public:
  HostReader(const Input& input, const ReadOptions& options, Workers& workers)
      : input_(input),
        options_(options),
        workers_(workers),
        chunks_(divide_up(input.source.size(), options.chunk_bytes)) {}

  HostMesh read() {
    std::vector<Scratch> scratch(workers_.size());
    workers_.run(chunks_.size(), [&](size_t chunk, unsigned worker) {
      for (auto& parsed : place(parse(chunk, scratch[worker]))) {
        store(*parsed);
        if (scratch[worker].spare.size() < kMostSpare) scratch[worker].spare.push_back(std::move(parsed));
      }
    });
    Collector none;
    for_each_array(none, {}, [](auto& all, const auto&, size_t) { all.trim(); });
    Findings findings = audit_odd_chunks(scratch);
    throw_if_faulty(findings, total_);
    mesh_.info.warnings = std::move(findings.warnings);
    fill_gaps(mesh_.continues_face, &PlacedChunk::has_polygons, uint8_t{0});
    finish_layer(mesh_.triangle_texcoords, &PlacedChunk::has_texcoords, &PlacedChunk::needed_texcoords,
                 total_.texcoords);
    finish_layer(mesh_.triangle_normals, &PlacedChunk::has_normals, &PlacedChunk::needed_normals,
                 total_.normals);
    describe(total_, records_, {names_.data(), names_.size()}, input_, options_, mesh_.info);
    return std::move(mesh_);
  }

 private:
  static constexpr size_t kMostSpare = 8;

  // Calls visit(the mesh's array, the chunk's array, the chunk's offset in the former).
  template <class Visit>
  void for_each_array(Collector& own, const Counts& before, const Visit& visit) {
    visit(mesh_.positions, own.positions, before.positions);
    visit(mesh_.triangles, own.position_layer.triangles, before.triangles);
    visit(mesh_.continues_face, own.continues_face, before.triangles);
    visit(records_, own.records, before.names);
    visit(names_, own.names, before.name_bytes);
    if (!options_.keep_attributes) return;
    visit(mesh_.texcoords, own.texcoords, before.texcoords);
    visit(mesh_.normals, own.normals, before.normals);
    visit(mesh_.triangle_texcoords, own.texcoord_layer.triangles, before.triangles);
    visit(mesh_.triangle_normals, own.normal_layer.triangles, before.triangles);
  }

  std::unique_ptr<ParsedChunk> parse(size_t chunk, Scratch& scratch) const {
    if (scratch.spare.empty()) scratch.spare.push_back(std::make_unique<ParsedChunk>());
    std::unique_ptr<ParsedChunk> parsed = std::move(scratch.spare.back());
    scratch.spare.pop_back();
    parsed->collector.clear();
    const ChunkText text = read_chunk(input_.source, chunk, options_.chunk_bytes, scratch.text);
    collect_chunk(text.text, parsed->collector, options_.instructions);
    parsed->counts = parsed->collector.finish();
    parsed->chunk = chunk;
    parsed->overlong = text.overlong;
    return parsed;
  }

  // Returns the chunks whose place is now known, and has made room for them.
  std::vector<std::unique_ptr<ParsedChunk>> place(std::unique_ptr<ParsedChunk> parsed) {
    const std::scoped_lock lock(placing_);
    const size_t chunk = parsed->chunk;
    unplaced_.emplace(chunk, std::move(parsed));
    std::vector<std::unique_ptr<ParsedChunk>> placed;
    for (; !unplaced_.empty() && unplaced_.begin()->first == placed_count_; ++placed_count_) {
      ParsedChunk& next = *placed.emplace_back(std::move(unplaced_.extract(unplaced_.begin()).mapped()));
      chunks_[next.chunk].before = total_;
      total_.merge(next.counts);
      check_limits(total_);
      for_each_array(next.collector, chunks_[next.chunk].before,
                     [&](auto& all, const auto& part, size_t offset) {
                       if (!part.empty()) {
                         extend(all, offset + part.size(), part.size() * (chunks_.size() - 1 - next.chunk));
                       }
                     });
    }
    return placed;
  }

  // Moving an array stalls every thread, so it gets room for `likely_more` too. Untouched room costs no
  // memory.
  template <class T>
  void extend(HostBuffer<T>& all, size_t size, size_t likely_more) {
    std::unique_lock moving(growth_, std::defer_lock);
    if (!all.has_room_for(size)) moving.lock();
    try {
      // A low guess is left to resize(), which grows by half.
      if (moving && workers_.size() > 1 && likely_more >= size / 2) all.reserve(size + likely_more);
    } catch (const std::bad_alloc&) {
      all.reserve(size);  // The guess may be far too high.
    }
    all.resize(size);
  }

  void store(ParsedChunk& parsed) {
    Collector& own = parsed.collector;
    const Counts before = chunks_[parsed.chunk].before;
    settle(own, before);
    const std::shared_lock staying(growth_);
    for_each_array(own, before, [](auto& all, const auto& part, size_t offset) {
      if (!part.empty()) std::ranges::copy(part, all.data() + offset);
    });
    chunks_[parsed.chunk] = {before,
                             parsed.counts.triangles,
                             own.notes,
                             own.position_layer.needed,
                             own.texcoord_layer.needed,
                             own.normal_layer.needed,
                             parsed.overlong,
                             !own.continues_face.empty(),
                             !own.texcoord_layer.triangles.empty(),
                             !own.normal_layer.triangles.empty()};
  }

  static void settle(Collector& own, const Counts& before) {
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

  Findings audit_odd_chunks(std::vector<Scratch>& scratch) {
    // Whether 1,234 is ambiguous depends on the rest of the file.
    const bool audit_all = std::ranges::any_of(chunks_, [](const PlacedChunk& chunk) {
      return (chunk.notes >> static_cast<unsigned>(Note::kGroupingComma) & 1) != 0;
    });
    std::vector<size_t> odd;
    for (size_t number = 0; number < chunks_.size(); ++number) {
      const PlacedChunk& chunk = chunks_[number];
      if (audit_all || chunk.notes != 0 || chunk.overlong || chunk.needed_positions > total_.positions ||
          chunk.needed_texcoords > total_.texcoords || chunk.needed_normals > total_.normals) {
        odd.push_back(number);
      }
    }
    std::vector<Findings> findings(odd.size());
    workers_.run(odd.size(), [&](size_t task, unsigned worker) {
      const PlacedChunk& chunk = chunks_[odd[task]];
      findings[task] = audit(read_chunk(input_.source, odd[task], options_.chunk_bytes, scratch[worker].text),
                             chunk.before, total_);
      const bool was_faulty = chunk.needed_positions > total_.positions || chunk.overlong ||
                              chunk.notes >> static_cast<unsigned>(Note::kNoStatement) != 0;
      if (was_faulty && !findings[task].first_error) {
        throw changed_while_read();
      }
    });
    Findings all;
    for (const Findings& each : findings) all.merge(each);
    return all;
  }

  // Writes the part of an optional array that belongs to chunks which had no use for it.
  template <class T>
  void fill_gaps(HostBuffer<T>& values, bool PlacedChunk::* written, T filler) {
    if (values.empty()) return;
    values.resize(total_.triangles);
    for (const PlacedChunk& chunk : chunks_) {
      if (!(chunk.*written)) std::fill_n(values.data() + chunk.before.triangles, chunk.triangles, filler);
    }
  }

  void finish_layer(HostBuffer<Triangle>& layer, bool PlacedChunk::* written, uint32_t PlacedChunk::* needed,
                    uint64_t count) {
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

  const Input& input_;
  const ReadOptions& options_;
  Workers& workers_;
  std::vector<PlacedChunk> chunks_;
  std::mutex placing_;
  std::map<size_t, std::unique_ptr<ParsedChunk>> unplaced_;
  size_t placed_count_ = 0;
  std::shared_mutex growth_;  // Growing may move an array, so it waits for the copies in flight.
  Counts total_;
  HostMesh mesh_;
  HostBuffer<NameRecord> records_;
  HostBuffer<char> names_;
};

}  // namespace

HostMesh read_natively(const Input& input, const ReadOptions& options, Workers& workers) {
  return HostReader(input, options, workers).read();
}

}  // namespace meshgauge::obj
