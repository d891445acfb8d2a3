// make_torus TRIANGLES [plain|quads|attributes|digits|shuffled|stl|ply] > FILE
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "core/workers.h"
#include "io/write/array_file.h"
#include "tools/bench/torus.h"

namespace meshgauge {
namespace {

class TorusWriter {
 public:
  TorusWriter(size_t triangles, std::string style)
      : torus_(Torus::with_triangles(triangles)), style_(std::move(style)) {}

  bool write() {
    if (style_ == "stl") return write_stl();
    if (style_ == "ply") return write_ply();
    if (style_ == "shuffled") shuffle();
    if (style_ != "plain" && style_ != "quads" && style_ != "attributes" && style_ != "digits" &&
        style_ != "shuffled") {
      return false;
    }
    return write_obj();
  }

 private:
  // Formats a round of pieces on all cores, then writes them in order.
  bool for_each_vertex(const std::function<void(std::string&, size_t)>& format) {
    constexpr size_t kPiece = size_t{1} << 15;
    std::vector<std::string> pieces(size_t{4} * workers_.size());
    for (size_t first = 0; first < torus_.vertices(); first += kPiece * pieces.size()) {
      workers_.run(pieces.size(), [&](size_t piece, unsigned) {
        std::string text = std::move(pieces[piece]);
        text.clear();
        const size_t begin = first + piece * kPiece;
        for (size_t vertex = begin; vertex < std::min(begin + kPiece, torus_.vertices()); ++vertex) {
          format(text, vertex);
        }
        pieces[piece] = std::move(text);
      });
      if (!std::ranges::all_of(pieces, put)) return false;
    }
    return true;
  }

  static bool put(const std::string& bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size();
  }

  void shuffle() {
    old_numbers_.resize(torus_.vertices());
    std::iota(old_numbers_.begin(), old_numbers_.end(), 0);
    std::ranges::shuffle(old_numbers_, std::mt19937_64(1));
    new_numbers_.resize(old_numbers_.size());
    for (uint32_t number = 0; number < old_numbers_.size(); ++number) {
      new_numbers_[old_numbers_[number]] = number;
    }
  }

  void add_line(std::string& text, const char* keyword, std::initializer_list<double> values) const {
    text += keyword;
    for (const double value : values) {
      std::array<char, 32> digits{};
      const bool is_full = style_ == "digits";
      char* end =
          std::to_chars(digits.begin(), digits.end(), value,
                        is_full ? std::chars_format::general : std::chars_format::fixed, is_full ? 17 : 6)
              .ptr;
      text.append(" ").append(digits.data(), end);
    }
    text += '\n';
  }

  void add_face(std::string& text, std::initializer_list<uint32_t> corners) const {
    text += 'f';
    for (const uint32_t corner : corners) {
      const std::string index = std::to_string(1 + (new_numbers_.empty() ? corner : new_numbers_[corner]));
      text.append(" ").append(index);
      if (style_ == "attributes") text.append("/").append(index).append("/").append(index);
    }
    text += '\n';
  }

  bool write_obj() {
    const auto vertex_lines = [&](std::string& text, size_t number) {
      const size_t vertex = old_numbers_.empty() ? number : old_numbers_[number];
      const Vec3 p = torus_.position(vertex);
      add_line(text, "v", {p.x, p.y, p.z});
      if (style_ != "attributes") return;
      const Vec3 n = torus_.normal(vertex);
      add_line(text, "vt", {torus_.texcoord(vertex).x, torus_.texcoord(vertex).y});
      add_line(text, "vn", {n.x, n.y, n.z});
    };
    const auto face_lines = [&](std::string& text, size_t quad) {
      const auto [a, b, c, d] = torus_.quad(quad);
      if (style_ == "quads") return add_face(text, {a, b, c, d});
      add_face(text, {a, b, c});
      add_face(text, {a, c, d});
    };
    return for_each_vertex(vertex_lines) && for_each_vertex(face_lines);
  }

  static void add_floats(std::string& bytes, Vec3 v) {
    append_binary(bytes,
                  std::array{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)});
  }

  bool write_stl() {
    std::string header(80, ' ');
    append_binary(header, static_cast<uint32_t>(2 * torus_.vertices()));
    if (!put(header)) return false;
    return for_each_vertex([&](std::string& bytes, size_t quad) {
      const auto [a, b, c, d] = torus_.quad(quad);
      for (const Triangle triangle : {Triangle{a, b, c}, {a, c, d}}) {
        add_floats(bytes, torus_.normal(a));
        for (uint32_t side = 0; side < 3; ++side) add_floats(bytes, torus_.position(triangle[side]));
        append_binary(bytes, std::uint16_t{0});
      }
    });
  }

  bool write_ply() {
    return put("ply\nformat binary_little_endian 1.0\nelement vertex " + std::to_string(torus_.vertices()) +
               "\nproperty float x\nproperty float y\nproperty float z\nelement face " +
               std::to_string(2 * torus_.vertices()) +
               "\nproperty list uchar int vertex_indices\nend_header\n") &&
           for_each_vertex(
               [&](std::string& bytes, size_t vertex) { add_floats(bytes, torus_.position(vertex)); }) &&
           for_each_vertex([&](std::string& bytes, size_t quad) {
             const auto [a, b, c, d] = torus_.quad(quad);
             for (const Triangle triangle : {Triangle{a, b, c}, {a, c, d}}) {
               append_binary(bytes += '\3', triangle);
             }
           });
  }

  Torus torus_;
  std::string style_;
  Workers workers_;
  std::vector<uint32_t> old_numbers_;
  std::vector<uint32_t> new_numbers_;
};

}  // namespace
}  // namespace meshgauge

int main(int argc, char** argv) {
  if (argc >= 2 &&
      meshgauge::TorusWriter(std::strtoull(argv[1], nullptr, 10), argc > 2 ? argv[2] : "plain").write() &&
      std::fflush(stdout) == 0) {
    return 0;
  }
  std::fputs("usage: make_torus TRIANGLES [plain|quads|attributes|digits|shuffled|stl|ply] > FILE\n", stderr);
  return 2;
}
