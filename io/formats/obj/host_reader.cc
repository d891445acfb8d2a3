// OBJ is read in one pass whatever it holds. The chunks that aren't plain are then read again, to find the
// words.
#include "io/formats/obj/audit.h"
#include "io/formats/obj/plain_lines.h"
#include "io/formats/obj/readers.h"
#include "io/lines/chunk_reader.h"

namespace meshgauge::obj {
namespace {

Findings audit_odd_chunks(const ChunkReader& reader, const Source* source) {
  const std::deque<PlacedChunk>& chunks = reader.chunks();
  const Counts& total = reader.total();
  // Whether 1,234 is ambiguous depends on the rest of the file.
  const bool audit_all = source != nullptr && std::ranges::any_of(chunks, [](const PlacedChunk& chunk) {
                           return (chunk.notes >> static_cast<unsigned>(Note::kGroupingComma) & 1) != 0;
                         });
  std::vector<size_t> odd;
  for (size_t number = 0; number < chunks.size(); ++number) {
    if (audit_all || chunks[number].is_odd(total)) odd.push_back(number);
  }
  std::vector<Findings> findings(odd.size());
  std::vector<HostBuffer<char>> buffers(reader.workers().size());
  reader.workers().run(odd.size(), [&](size_t task, unsigned worker) {
    const PlacedChunk& chunk = chunks[odd[task]];
    const ChunkText text =
        source == nullptr ? ChunkText{chunk.kept_text, chunk.overlong}
                          : read_chunk(*source, odd[task], reader.options().chunk_bytes, buffers[worker]);
    findings[task] = audit(text, chunk.before, total);
    const bool was_faulty = chunk.needed_positions > total.positions || chunk.overlong ||
                            chunk.notes >> static_cast<unsigned>(Note::kNoStatement) != 0;
    if (was_faulty && !findings[task].first_error) throw changed_while_read();
  });
  Findings all;
  for (const Findings& each : findings) all.merge(each);
  return all;
}

}  // namespace

HostMesh read_natively(const Text& text, const Input& input, const ReadOptions& options, Workers& workers) {
  const bool is_stream = text.stream != nullptr;
  ChunkReader reader(options, workers, is_stream ? OddChunks::kKeepTheirText : OddChunks::kAreNoted);
  // A stream's plain chunks are gone by the time that a comma raises this question.
  std::atomic<bool> has_decimal_point = false;
  reader.read(text, ends_statement, [&](std::string_view chunk, Collector& collector) {
    collect_chunk(chunk, collector, options.instructions);
    if (is_stream && !has_decimal_point && !collector.positions.empty() &&
        chunk.find('.') != std::string_view::npos && audit({chunk}, {}, {}).has_decimal_point) {
      has_decimal_point = true;
    }
  });
  Findings findings = audit_odd_chunks(reader, text.source);
  findings.has_decimal_point = findings.has_decimal_point || has_decimal_point;
  throw_if_faulty(findings, reader.total());
  HostMesh mesh = reader.finish();
  mesh.info.warnings = std::move(findings.warnings);
  describe(ObjLayout(), reader.tally(), input, options, mesh.info);
  return mesh;
}

}  // namespace meshgauge::obj
