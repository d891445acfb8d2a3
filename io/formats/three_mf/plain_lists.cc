#include "io/formats/three_mf/plain_lists.h"

#include "core/limits.h"
#include "io/number.h"

namespace meshgauge::three_mf {
namespace {

// Nothing but blanks passes a line end, so the padding stops all else.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  const char* position() const { return at_; }

  void skip_spaces() {
    while (at_ < end_ && (*at_ == ' ' || *at_ == '\t' || is_line_end(*at_))) ++at_;
  }

  template <size_t kSize>
  bool take(const char (&text)[kSize]) {
    const bool matches = std::memcmp(at_, text, kSize - 1) == 0;
    if (matches) at_ += kSize - 1;
    return matches;
  }

  bool take_number(double& value) {
    const char* end = read_plain_number(at_, tables_, value);
    if (end != nullptr) at_ = end;
    return end != nullptr;
  }

  bool take_index(uint32_t& index) {
    uint64_t value = 0;
    const char* begin = std::exchange(at_, append_digits(at_, value, tables_));
    index = static_cast<uint32_t>(value);
    return at_ > begin && at_ < begin + 10;
  }

  bool take_end_of_tag() { return take("\"/>") || take("\" />"); }

  // From one attribute's closing quote to the next one's. Slicers add their own, for paint.
  bool take_attribute(Properties& properties) {
    if (take("\" pid=\"")) return take_index(properties.group);
    if (take("\" p1=\"")) return take_index(properties.entries[0]);
    if (take("\" p2=\"")) return take_index(properties.entries[1]);
    if (take("\" p3=\"")) return take_index(properties.entries[2]);
    if (!take("\" ") || !is_letter(at_[0]) || !is_letter(at_[1])) return false;
    const char* name = at_;
    while (is_letter(*at_) || is_digit(*at_) || *at_ == '_' || *at_ == ':') ++at_;
    const std::string_view key(name, at_);
    if (!take("=\"")) return false;
    const char* value = at_;
    while (is_letter(*at_) || is_digit(*at_)) ++at_;
    if (key == "paint_color" || key.ends_with(":mmu_segmentation"))
      properties.paint = read_paint({value, at_});
    return true;
  }

 private:
  const char* at_;
  const char* end_;
  const NumberTables& tables_ = number_tables();
};

}  // namespace

size_t skim_vertices(std::string_view text, Object& object) {
  for (Scanner scanner(text);;) {
    const size_t done = scanner.position() - text.data();
    scanner.skip_spaces();
    Vec3 position;
    if (!(scanner.take("<vertex x=\"") && scanner.take_number(position.x) && scanner.take("\" y=\"") &&
          scanner.take_number(position.y) && scanner.take("\" z=\"") && scanner.take_number(position.z) &&
          scanner.take_end_of_tag() && is_in_range(position))) {
      return done;
    }
    object.positions.push_back(position);
  }
}

size_t skim_triangles(std::string_view text, Object& object) {
  for (Scanner scanner(text);;) {
    const size_t done = scanner.position() - text.data();
    scanner.skip_spaces();
    Triangle triangle;
    const bool is_plain = scanner.take("<triangle v1=\"") && scanner.take_index(triangle.a) &&
                          scanner.take("\" v2=\"") && scanner.take_index(triangle.b) &&
                          scanner.take("\" v3=\"") && scanner.take_index(triangle.c);
    if (!is_plain || greater(triangle.a, greater(triangle.b, triangle.c)) >= object.positions.size())
      return done;
    Properties properties;
    while (!scanner.take_end_of_tag()) {
      if (!scanner.take_attribute(properties)) return done;
    }
    add_triangle(object, triangle, properties);
  }
}

}  // namespace meshgauge::three_mf
