// The grammar of an OBJ line, for the host and the device.
#pragma once

#include "io/lines/sink.h"
#include "io/number.h"

namespace meshgauge::obj {

using namespace lines;

// Up to eight letters as one number, to switch on.
MG_HD constexpr uint64_t keyword(const char* letters) {
  uint64_t packed = 0;
  for (int index = 0; index < 8 && letters[index] != 0; ++index) {
    packed = packed << 8 | static_cast<uint8_t>(letters[index]);
  }
  return packed;
}

template <class Sink>
class LineParser {
 public:
  MG_HD LineParser(Sink& sink, const NumberTables& tables) : sink_(sink), tables_(tables) {}

  // Reads the statement on the line that starts at `line`. Returns where it ends: at a line end.
  MG_HD const char* parse(const char* line) {
    at_ = line;
    uint64_t word = static_cast<uint8_t>(line[0]);
    if (line[1] == ' ' && (word == 'v' || word == 'f')) [[likely]] {
      ++at_;
    } else {
      word = read_keyword();
    }
    if (word == keyword("f")) {
      read_face();
    } else if (word == keyword("v")) {
      read_position();
    } else {
      read_other(word);
    }
    skip_to_line_end();
    return at_;
  }

 private:
  static constexpr uint64_t kBlankLine = 0;

  MG_HD void skip_padding() {
    sink_.note(Note::kPadding, at_);
    while (is_padding(*at_)) ++at_;
  }

  // Even a comment is searched for NULs: a zeroed block that starts in one may have swallowed data.
  MG_HD void skip_to_line_end() {
    while (!is_line_end(*at_)) {
      if (*at_ == '\0') {
        skip_padding();
      } else {
        at_ = find_control(at_ + 1);
      }
    }
  }

  MG_HD uint64_t read_keyword() {
    while (true) {
      if (is_blank(*at_)) {
        ++at_;
      } else if (is_padding(*at_)) {
        skip_padding();
      } else if (at_[0] == '\xEF' && at_[1] == '\xBB' && at_[2] == '\xBF') {
        at_ += 3;  // Concatenated files keep their byte-order marks.
      } else {
        break;
      }
    }
    start_ = at_;
    if (is_line_end(*at_) || *at_ == '#') return kBlankLine;
    uint64_t word = 0;
    for (; is_letter(*at_) || (word != 0 && *at_ == '_'); ++at_) {
      if (at_ - start_ < 8) word = word << 8 | static_cast<uint8_t>(*at_ == '_' ? '_' : *at_ | 0x20);
    }
    const bool ends = is_space(*at_) || is_padding(*at_) || *at_ == '#' || *at_ == '\\';
    // "v1 2 3", or "v" and a no-break space, would lose geometry if it were skipped as unknown.
    const bool damaged_geometry =
        word == keyword("v") || word == keyword("f") || word == keyword("vt") || word == keyword("vn");
    if (word != 0 && (ends || !damaged_geometry)) return word == keyword("fo") ? keyword("f") : word;
    // Some writers start comments as in C or in Lisp.
    if (*start_ != ';' && (start_[0] != '/' || start_[1] != '/')) sink_.note(Note::kNoStatement, start_);
    return kBlankLine;
  }

  // Moves to the next field of a geometry statement. False at its end.
  MG_HD bool next_field() {
    if (at_[0] == ' ' && static_cast<uint8_t>(at_[1] - '-') <= '9' - '-') [[likely]] {
      ++at_;
      return true;
    }
    while (true) {
      if (is_line_end(*at_)) return false;
      if (is_blank(*at_)) {
        ++at_;
        continue;
      }
      if (*at_ != '\\' && !is_padding(*at_)) return *at_ != '#';
      const char* after = at_ + 1;
      while (is_blank(*after) || (*at_ != '\\' && is_padding(*after))) ++after;
      if (!is_line_end(*after)) return true;
      if (*at_ != '\\') return false;
      sink_.note(Note::kContinuation, at_);
      at_ = after_line_end(after);
    }
  }

  MG_HD void skip_fields() {
    while (next_field()) {
      do {
        ++at_;
      } while (!is_space(*at_) && *at_ != '\\' && *at_ != '\0');
      if (*at_ == '\0') skip_padding();
    }
  }

  // Reads a statement's numbers and keeps the first three. Returns how many there were, or -1 for a bad one.
  template <bool kIsPosition>
  MG_HD int read_numbers(Vec3& values) {
    int count = 0;
    for (; next_field(); ++count) {
      const char* field = at_;
      const SpelledNumber number = read_number(field, tables_);
      at_ = number.end;
      if (number.spelling != Spelling::kNumber) [[unlikely]] {
        if (number.spelling == Spelling::kNotANumber) {
          if (kIsPosition) sink_.note(Note::kNotANumber, field);
          return -1;
        }
        const bool may_group = kIsPosition && count < 3 && number.spelling == Spelling::kGroupingComma;
        sink_.note(may_group ? Note::kGroupingComma : Note::kDecimalComma, field);
      }
      if (count >= 3) continue;
      if (kIsPosition && !is_in_range(number.value)) [[unlikely]] {
        sink_.note(Note::kCoordinateOutOfRange, field);
      }
      // Shifting keeps the three in registers, where indexing would not.
      values = {values.y, values.z, number.value};
    }
    for (int missing = count; missing < 3; ++missing) values = {values.y, values.z, 0};
    return count;
  }

  // What follows x, y and z is a weight or a colour.
  MG_HD void read_position() {
    const char* begin = at_;
    Vec3 position{};
    if constexpr (Sink::kReadsValues) {
      const int count = read_numbers<true>(position);
      if (count >= 0 && count < 3) sink_.note(Note::kShortVertex, begin);
    }
    sink_.position(position, begin, at_);
  }

  // A broken one becomes NaN, and so keeps its place in the numbering.
  MG_HD Vec3 read_attribute(int fewest, Note broken) {
    Vec3 values{};
    if constexpr (Sink::kReadsValues) {
      const int count = read_numbers<false>(values);
      if (count >= fewest && is_in_range(Vec3{values.x, values.y, fewest == 3 ? values.z : 0})) [[likely]] {
        return values;
      }
      sink_.note(broken, start_);
      skip_fields();
      values = {quiet_nan(), quiet_nan(), quiet_nan()};
    }
    return values;
  }

  MG_HD Index read_index() {
    // Up to seven digits without a sign is by far the most common.
    const uint64_t digits = load_word(at_) ^ (kEachByte * '0');
    const uint64_t others = non_digits(digits);
    if (others != 0 && (others & 0x80) == 0) [[likely]] {
      const int last_bit = trailing_zeros(others);
      at_ += last_bit >> 3;
      return static_cast<Index>(value_of_digits(digits << (71 - last_bit)));
    }
    const bool negative = *at_ == '-';
    const char* first = at_ + (negative || *at_ == '+' ? 1 : 0);
    if (!is_digit(*first)) return kAbsent;
    while (*first == '0') ++first;
    uint64_t value = 0;
    at_ = append_digits(first, value, tables_);
    const auto magnitude = static_cast<Index>(at_ - first > 10 || value > INT32_MAX ? INT32_MAX : value);
    return negative ? -magnitude : magnitude;
  }

  // NumPy's savetxt writes indices as 1.000e+00.
  MG_HD bool read_real_index(const char* field, Indices& indices) {
    double value = 0;
    const char* end = read_plain_number(field, tables_, value);
    if (end == nullptr || !is_space(*end) || fabs(value) >= INT32_MAX || value != floor(value)) return false;
    indices = {static_cast<Index>(value), kAbsent, kAbsent};
    at_ = end;
    return true;
  }

  MG_HD bool read_corner(Corner& corner) {
    const char* field = at_;
    Indices indices{read_index(), kAbsent, kAbsent};
    if (*at_ == '/') {
      ++at_;
      if (*at_ != '/') indices.texcoord = read_index();
      if (*at_ == '/') {
        ++at_;
        indices.normal = read_index();
      }
    }
    const bool ends = is_space(*at_) || *at_ == '#' || *at_ == '\\' || is_padding(*at_);
    if ((indices.position == kAbsent || !ends) && !read_real_index(field, indices)) [[unlikely]] {
      sink_.note(Note::kBadCorner, field);
      return false;
    }
    corner = sink_.resolve(indices, field);
    return true;
  }

  MG_HD void read_face() {
    Corner first{};
    Corner previous{};
    uint32_t count = 0;
    for (; next_field(); ++count) {
      Corner corner;
      if (!read_corner(corner)) return;
      if (count == limits::kFaceCorners) [[unlikely]] {
        sink_.note(Note::kLongFace, at_);
        return;
      }
      if (count == 0) first = corner;
      if (count >= 2) sink_.triangle(first, previous, corner, count > 2);
      previous = corner;
    }
    if (count >= 3) [[likely]] {
      return;
    }
    // As in the other formats, that is a point or a line.
    sink_.note(Note::kShortFace, at_);
    if (count > 0) sink_.element(first, count == 1 ? ElementKind::kPoint : ElementKind::kLineStart);
    if (count > 1) sink_.element(previous, ElementKind::kLineRest);
  }

  MG_HD void read_elements(bool are_points) {
    ElementKind kind = are_points ? ElementKind::kPoint : ElementKind::kLineStart;
    for (Corner corner{}; next_field() && read_corner(corner);) {
      sink_.element(corner, kind);
      if (!are_points) kind = ElementKind::kLineRest;
    }
  }

  // A name is the rest of the line. "Material #25" is one name, so only a '#' on its own starts a comment.
  MG_HD void read_name(NameKind kind) {
    while (is_blank(*at_)) ++at_;
    const char* begin = at_;
    while (!is_line_end(*at_) && !is_padding(*at_) &&
           (*at_ != '#' || !is_blank(at_[-1]) || !is_space(at_[1]))) {
      ++at_;
    }
    const char* end = at_;
    while (end > begin && is_blank(end[-1])) --end;
    sink_.name(kind, begin, end);
  }

  MG_HD void read_other(uint64_t word) {
    switch (word) {
      case keyword("vt"): {
        const Vec3 values = read_attribute(1, Note::kBadTexcoord);
        return sink_.texcoord({values.x, values.y});
      }
      case keyword("vn"):
        return sink_.normal(read_attribute(3, Note::kBadNormal));
      case keyword("l"):
      case keyword("p"):
        return read_elements(word == keyword("p"));
      case keyword("o"):
        return read_name(NameKind::kObject);
      case keyword("g"):
        return read_name(NameKind::kGroup);
      case keyword("usemtl"):
        return read_name(NameKind::kMaterial);
      case keyword("mtllib"):
        return read_name(NameKind::kLibrary);
      case keyword("surf"):
      case keyword("curv"):
        sink_.note(word == keyword("surf") ? Note::kSurface : Note::kCurve, start_);
        return skip_fields();
      // The rest of free-form geometry.
      case keyword("vp"):
      case keyword("cstype"):
      case keyword("deg"):
      case keyword("bmat"):
      case keyword("step"):
      case keyword("parm"):
      case keyword("trim"):
      case keyword("hole"):
      case keyword("scrv"):
      case keyword("sp"):
      case keyword("end"):
      case keyword("con"):
        return skip_fields();
      // These change only how a mesh looks.
      case kBlankLine:
      case keyword("s"):
      case keyword("mg"):
      case keyword("vc"):
      case keyword("bevel"):
      case keyword("c_interp"):
      case keyword("d_interp"):
      case keyword("lod"):
      case keyword("maplib"):
      case keyword("usemap"):
      case keyword("shadow_obj"):
      case keyword("trace_obj"):
      case keyword("ctech"):
      case keyword("stech"):
        return;
      default:
        return sink_.note(Note::kUnknownStatement, start_);
    }
  }

  Sink& sink_;
  const NumberTables& tables_;
  const char* at_ = nullptr;
  const char* start_ = nullptr;  // Of the keyword, except after a plain "v " or "f ".
};

}  // namespace meshgauge::obj
