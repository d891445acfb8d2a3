#include "io/formats/obj/obj_text.h"

#include <algorithm>

#include "io/formats/obj/chunks.h"
#include "io/lines/counts.h"

namespace meshgauge {
namespace {

// Only a sink that reads the values of v, vt and vn follows those onto further lines. That is slower, so it
// is kept for the chunks where a line may go on.
bool may_continue_lines(std::string_view chunk) { return chunk.find('\\') != std::string_view::npos; }

template <bool kFollowsAllLines>
struct Counter : obj::CountingSink {
  static constexpr bool kReadsValues = kFollowsAllLines;

  static obj::Counts of(std::string_view chunk) {
    Counter counter{CountingSink({})};
    obj::parse_chunk(chunk, counter);
    return counter.counts;
  }
};

// Edits the statements of one chunk as the grammar goes through them.
template <bool kFollowsAllLines>
class Rewriter : public obj::CountingSink {
 public:
  static constexpr bool kReadsValues = kFollowsAllLines;

  Rewriter(const obj::Counts& before, bool per_vertex, std::string& out)
      : CountingSink(before), per_vertex_(per_vertex), out_(out) {}

  obj::Corner resolve(obj::Indices indices, const char* at) {
    corners_.emplace_back(at, indices);
    return {};
  }

  void rewrite(std::string_view text, bool stop_at_face) {
    obj::LineParser parser(*this, number_tables());
    const char* end = text.data() + text.size();
    for (const char* line = text.data(); line < end;) {
      const obj::Counts before = counts;
      corners_.clear();
      const char* next = std::min(after_line_end(parser.parse(line)), end);
      const bool is_face = counts.faces > before.faces;
      if (is_face && stop_at_face) return;
      if (counts.normals > before.normals) {
        keep_comment({line, next});
      } else {
        const char* copied = line;
        for (const auto& [field, indices] : corners_) {
          copied = rewrite_corner(copied, field, indices, is_face);
        }
        out_.append(copied, next);
      }
      line = next;
    }
  }

 private:
  void keep_comment(std::string_view line) {
    for (size_t at = 1; at < line.size(); ++at) {
      if (line[at] != '#' || line[at - 1] == '.') continue;  // 1.#QNAN is a number.
      const char* end = std::find_if(&line[at], line.end(), is_line_end);
      out_.append(&line[at], std::min(after_line_end(end), line.end()));
      return;
    }
  }

  const char* rewrite_corner(const char* copied, const char* field, obj::Indices indices, bool is_face) {
    if (!is_face && indices.normal == obj::kAbsent) return copied;
    out_.append(copied, field);
    append_integer(out_, indices.position);
    if (is_face || indices.texcoord != obj::kAbsent) out_ += '/';
    if (indices.texcoord != obj::kAbsent) append_integer(out_, indices.texcoord);
    if (is_face) {
      out_ += '/';
      append_integer(out_, per_vertex_
                               ? obj::resolve_index(indices.position, counts.positions, kNone) + int64_t{1}
                               : static_cast<int64_t>(counts.faces));
    }
    while (!is_space(*field) && !is_padding(*field) && *field != '#' && *field != '\\') ++field;
    return field;
  }

  bool per_vertex_;
  std::string& out_;
  std::vector<std::pair<const char*, obj::Indices>> corners_;
};

void rewrite_chunk(std::string_view chunk, const obj::Counts& before, bool per_vertex, bool stop_at_face,
                   std::string& out) {
  may_continue_lines(chunk) ? Rewriter<true>(before, per_vertex, out).rewrite(chunk, stop_at_face)
                            : Rewriter<false>(before, per_vertex, out).rewrite(chunk, stop_at_face);
}

// What precedes each chunk, and at the end the whole.
std::vector<obj::Counts> count_chunks(const Source& source, size_t chunk_bytes, Workers& workers) {
  std::vector<obj::Counts> before(divide_up(source.size(), chunk_bytes) + 1);
  workers.run(before.size() - 1, [&](size_t chunk, unsigned) {
    HostBuffer<char> buffer;
    const std::string_view text = obj::read_chunk(source, chunk, chunk_bytes, buffer).text;
    before[chunk + 1] = may_continue_lines(text) ? Counter<true>::of(text) : Counter<false>::of(text);
  });
  for (size_t chunk = 1; chunk < before.size(); ++chunk) before[chunk].merge(before[chunk - 1]);
  return before;
}

std::string_view line_end_of(const Source& source) {
  const std::string head = source.peek(0, kChunkBytes) + "\n\n";
  const size_t first = head.find_first_of("\r\n");
  if (head[first] == '\n') return "\n";
  return head[first + 1] == '\n' ? "\r\n" : "\r";
}

void write_normals(PieceWriter& out, std::span<const Vec3> normals, std::string_view line_end) {
  out.write_rows(normals.size(), [&](std::string& text, size_t index) {
    text += "vn";
    for (int axis = 0; axis < 3; ++axis) append_number(text += ' ', normals[index][axis]);
    text += line_end;
  });
}

}  // namespace

// The normals go just before the first face, since most readers want them before their use.
void rewrite_obj_normals(const Source& original, std::span<const Vec3> normals, bool per_vertex,
                         PieceWriter& out, size_t chunk_bytes) {
  const std::vector<obj::Counts> before = count_chunks(original, chunk_bytes, out.workers());
  if ((per_vertex ? before.back().positions : before.back().faces) != normals.size()) {
    throw changed_while_read();
  }
  const auto rewrite_chunks = [&](size_t first, size_t end) {
    out.write(end - first, 1, [&](std::string& text, size_t offset, size_t) {
      HostBuffer<char> buffer;
      rewrite_chunk(obj::read_chunk(original, first + offset, chunk_bytes, buffer).text,
                    before[first + offset], per_vertex, false, text);
    });
  };
  const size_t chunks = before.size() - 1;
  const size_t with_first_face = std::ranges::count(before, 0, &obj::Counts::faces) - 1;
  rewrite_chunks(0, with_first_face);
  if (with_first_face == chunks) return;

  HostBuffer<char> buffer;
  const std::string_view chunk = obj::read_chunk(original, with_first_face, chunk_bytes, buffer).text;
  std::string text;
  rewrite_chunk(chunk, before[with_first_face], per_vertex, true, text);
  const size_t head_bytes = std::exchange(text, {}).size();
  rewrite_chunk(chunk, before[with_first_face], per_vertex, false, text);
  out.write(std::string_view(text).substr(0, head_bytes));
  write_normals(out, normals, line_end_of(original));
  out.write(std::string_view(text).substr(head_bytes));
  rewrite_chunks(with_first_face + 1, chunks);
}

}  // namespace meshgauge
