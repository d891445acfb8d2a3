// OBJ with new normals. An OBJ input is copied byte for byte, but for its vn lines and normal indices.
#include "io/obj/chunks.h"
#include "io/obj/slice_reader.h"
#include "io/write/array_file.h"

namespace meshgauge {
namespace {

// Edits the statements of one chunk as the grammar goes through them.
class Rewriter : public obj::CountingSink {
 public:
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
      out_ += line.substr(at);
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

struct ChunkCounter : obj::CountingSink {
  ChunkCounter() : CountingSink({}) {}
  static void end_line() {}
};

class ObjFile final : public ArrayFile {
 public:
  ObjFile(PieceWriter& out, RowKind kind, const Source* original)
      : out_(out), per_vertex_(kind == RowKind::kVertex), original_(original) {}

  void begin(uint64_t /*rows*/, HostMesh mesh) override {
    mesh_ = std::move(mesh);
    mesh_.normals.clear();
  }

  void add(std::span<const double> values) override {
    mesh_.normals.append({reinterpret_cast<const Vec3*>(values.data()), values.size() / 3});
  }

  void finish() override {
    original_ == nullptr ? write_mesh() : rewrite_original();
    out_.file.commit();
  }

 private:
  void write_vectors(const char* keyword, const HostBuffer<Vec3>& vectors, std::string_view line_end) {
    out_.write_rows(vectors.size(), [&](std::string& text, size_t index) {
      text += keyword;
      for (int axis = 0; axis < 3; ++axis) append_number(text += ' ', vectors[index][axis]);
      text += line_end;
    });
  }

  void write_mesh() {
    write_vectors("v", mesh_.positions, "\n");
    write_vectors("vn", mesh_.normals, "\n");
    out_.write_rows(mesh_.triangles.size(), [&](std::string& text, size_t triangle) {
      text += 'f';
      for (uint32_t side = 0; side < 3; ++side) {
        const int64_t vertex = mesh_.triangles[triangle][side] + int64_t{1};
        append_integer(text += ' ', vertex);
        append_integer(text += "//", per_vertex_ ? vertex : static_cast<int64_t>(triangle) + 1);
      }
      text += '\n';
    });
  }

  // What precedes each chunk, and at the end the whole.
  std::vector<obj::Counts> count_chunks() {
    std::vector<obj::Counts> before(divide_up(original_->size(), kChunkBytes) + 1);
    out_.workers().run(before.size() - 1, [&](size_t chunk, unsigned) {
      HostBuffer<char> buffer;
      ChunkCounter counter;
      obj::parse_chunk(obj::read_chunk(*original_, chunk, kChunkBytes, buffer).text, counter);
      before[chunk + 1] = counter.counts;
    });
    for (size_t chunk = 1; chunk < before.size(); ++chunk) before[chunk].merge(before[chunk - 1]);
    return before;
  }

  std::string_view original_line_end() const {
    const std::string head = original_->peek(0, kChunkBytes) + "\n\n";
    const size_t first = head.find_first_of("\r\n");
    if (head[first] == '\n') return "\n";
    return head[first + 1] == '\n' ? "\r\n" : "\r";
  }

  // The normals go just before the first face, since most readers want them before their use.
  void rewrite_original() {
    const std::vector<obj::Counts> before = count_chunks();
    if ((per_vertex_ ? before.back().positions : before.back().faces) != mesh_.normals.size()) {
      throw changed_while_read();
    }
    const auto rewrite_chunks = [&](size_t first, size_t end) {
      out_.write(end - first, 1, [&](std::string& text, size_t offset, size_t) {
        HostBuffer<char> buffer;
        Rewriter(before[first + offset], per_vertex_, text)
            .rewrite(obj::read_chunk(*original_, first + offset, kChunkBytes, buffer).text, false);
      });
    };
    const size_t chunks = before.size() - 1;
    const size_t with_first_face = std::ranges::count(before, 0, &obj::Counts::faces) - 1;
    rewrite_chunks(0, with_first_face);
    if (with_first_face == chunks) return;

    HostBuffer<char> buffer;
    const std::string_view chunk = obj::read_chunk(*original_, with_first_face, kChunkBytes, buffer).text;
    std::string text;
    Rewriter(before[with_first_face], per_vertex_, text).rewrite(chunk, true);
    const size_t head_bytes = std::exchange(text, {}).size();
    Rewriter(before[with_first_face], per_vertex_, text).rewrite(chunk, false);
    out_.file.write(std::string_view(text).substr(0, head_bytes));
    write_vectors("vn", mesh_.normals, original_line_end());
    out_.file.write(std::string_view(text).substr(head_bytes));
    rewrite_chunks(with_first_face + 1, chunks);
  }

  PieceWriter& out_;
  bool per_vertex_;
  const Source* original_;
  HostMesh mesh_;
};

}  // namespace

std::unique_ptr<ArrayFile> make_obj_file(PieceWriter& out, RowKind kind, const Source* original) {
  return std::make_unique<ObjFile>(out, kind, original);
}

}  // namespace meshgauge
