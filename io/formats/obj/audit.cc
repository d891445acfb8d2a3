#include "io/formats/obj/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "io/faults.h"
#include "io/text.h"

namespace meshgauge::obj {
namespace {

// Disks lose whole sectors, and programs pad with less than this.
constexpr size_t kShortestZeroedBlock = 256;

template <class Stop>
std::string_view text_until(const char* at, const Stop& stop) {
  const char* end = at;
  while (!stop(*end)) ++end;
  return {at, end};
}

std::string_view field_at(const char* at) { return text_until(at, is_space); }
std::string_view rest_of_line(const char* at) { return text_until(at, is_line_end); }

class Auditor {
 public:
  static constexpr bool kReadsValues = true;

  Auditor(const Counts& before, const Counts& total, const char* text_end)
      : so_far_(before), total_(total), text_end_(text_end), statement_line_(line()) {}

  void end_line() { statement_line_ = ++so_far_.lines + 1; }
  void texcoord(Vec2 /*value*/) { ++so_far_.texcoords; }
  void normal(Vec3 /*value*/) { ++so_far_.normals; }
  void triangle(Corner /*a*/, Corner /*b*/, Corner /*c*/, bool /*continues*/) {}
  void element(Corner /*corner*/, ElementKind /*kind*/) {}
  void name(NameKind /*kind*/, const char* /*begin*/, const char* /*end*/) {}

  void position(Vec3 /*value*/, const char* begin, const char* end) {
    ++so_far_.positions;
    findings.has_decimal_point = findings.has_decimal_point || std::find(begin, end, '.') != end;
  }

  Corner resolve(Indices indices, const char* at) {
    if (resolve_index(indices.position, so_far_.positions, total_.positions) == kNone) {
      fail([&] { return bad_index(indices.position, at); });
    }
    if (dangles(indices.texcoord, so_far_.texcoords, total_.texcoords)) {
      warn("missing_texcoord",
           [&] { return quote(field_at(at)) + " names a texture coordinate that the file doesn't hold"; });
    }
    if (dangles(indices.normal, so_far_.normals, total_.normals)) {
      warn("missing_normal",
           [&] { return quote(field_at(at)) + " names a normal that the file doesn't hold"; });
    }
    return {};
  }

  void note(Note what, const char* at) {
    switch (what) {
      case Note::kContinuation:
        ++so_far_.lines;
        return;
      case Note::kPadding:
        return note_padding(at);
      case Note::kGroupingComma:
        if (!findings.first_grouping_comma) findings.first_grouping_comma = line();
        [[fallthrough]];
      case Note::kDecimalComma:
        if (!findings.warnings.repeat("decimal_comma")) findings.warnings.add(decimal_comma_warning(line()));
        return;
      case Note::kBadTexcoord:
        return warn("bad_texcoord",
                    [&] { return quote(rest_of_line(at)) + " is not a finite texture coordinate"; });
      case Note::kBadNormal:
        return warn("bad_normal", [&] { return quote(rest_of_line(at)) + " is not a finite normal"; });
      case Note::kSurface:
        if (!findings.first_surface) findings.first_surface = line();
        [[fallthrough]];
      case Note::kCurve:
        return warn("free_form", [] { return "free-form curves and surfaces are not measured"; });
      case Note::kUnknownStatement:
        return warn("unknown_statement",
                    [&] { return "the statement " + quote(field_at(at)) + " was ignored"; });
      case Note::kShortFace:
        return note_short_face(at);
      default:
        return fail([&] { return error_for(what, at); });
    }
  }

  uint64_t line() const { return so_far_.lines + 1; }

  template <class Make>
  void fail(const Make& make_error) {
    if (!findings.first_error) findings.first_error = make_error();
  }

  Findings findings;

 private:
  static bool dangles(Index index, uint64_t so_far, uint64_t total) {
    return index != kAbsent && resolve_index(index, so_far, total) == kNone;
  }

  template <class Make>
  void warn(const char* code, const Make& make_message) {
    if (!findings.warnings.repeat(code)) findings.warnings.add({code, make_message(), line()});
  }

  void note_short_face(const char* at) {
    // The file seems cut short, or to hold no faces in the usual sense.
    if (at >= text_end_ || total_.faces == 0) return fail([&] { return error_for(Note::kShortFace, at); });
    warn("short_face", [] { return "a face of fewer than three corners counts as a line or a point"; });
  }

  void note_padding(const char* at) {
    if (text_until(at, [](char c) { return !is_padding(c); }).size() >= kShortestZeroedBlock) {
      fail([&] {
        return Error(ErrorCode::kCorrupt, "a block of binary zeros (NUL bytes) has replaced part of the text",
                     line());
      });
    }
    warn("stray_bytes", [] { return "NUL or Ctrl-Z bytes within the text were ignored"; });
  }

  Error bad_index(Index index, const char* at) const {
    if (index == 0) {
      return {ErrorCode::kBadIndex, "vertex index 0 is out of range: OBJ counts from 1", line()};
    }
    const std::string_view text = text_until(at, [](char c) { return is_space(c) || c == '/'; });
    return index_out_of_range(text, index < 0 ? so_far_.positions : total_.positions, line());
  }

  Error error_for(Note what, const char* at) const {
    switch (what) {
      case Note::kNotANumber:
        return not_a_number(field_at(at), line());
      case Note::kCoordinateOutOfRange:
        return coordinate_out_of_range("the coordinate " + quote(field_at(at)), read_rare_number(at).value,
                                       line());
      case Note::kShortVertex:
        if (rest_of_line(at).find(',') != std::string_view::npos) {
          return {ErrorCode::kShortLine,
                  "a vertex needs three coordinates, separated by spaces and not by commas", line()};
        }
        return {ErrorCode::kShortLine, "a vertex needs three coordinates, and this line is short",
                statement_line_};
      case Note::kBadCorner:
        return {ErrorCode::kBadIndex,
                quote(field_at(at)) + " is not a vertex index; a face corner is v, v/vt, v//vn or v/vt/vn",
                line()};
      case Note::kShortFace:
        return {ErrorCode::kShortLine, "a face needs at least three corners, and this line is short",
                statement_line_};
      case Note::kLongFace:
        return {ErrorCode::kLimit,
                fmt::format("a face is over the limit of {} corners", limits::kFaceCorners), line()};
      default:
        return {ErrorCode::kSyntax, quote(rest_of_line(at)) + " is not an OBJ statement", line()};
    }
  }

  Counts so_far_;
  const Counts& total_;
  const char* text_end_;     // Only the last chunk can end within a line.
  uint64_t statement_line_;  // Where a continued statement began.
};

}  // namespace

void Findings::merge(const Findings& later) {
  if (!first_error) first_error = later.first_error;
  if (!first_surface) first_surface = later.first_surface;
  if (!first_grouping_comma) first_grouping_comma = later.first_grouping_comma;
  has_decimal_point = has_decimal_point || later.has_decimal_point;
  warnings.merge(later.warnings);
}

Findings audit(const ChunkText& chunk, const Counts& before, const Counts& total) {
  Auditor auditor(before, total, chunk.text.data() + chunk.text.size());
  parse_chunk(chunk.text, auditor);
  if (chunk.overlong) {
    auditor.fail([&] {
      return Error(ErrorCode::kLimit, "the line is longer than the limit of 64 MiB", auditor.line());
    });
  }
  return std::move(auditor.findings);
}

void throw_if_faulty(const Findings& findings, const Counts& total) {
  const bool is_ambiguous = findings.first_grouping_comma && findings.has_decimal_point;
  if (is_ambiguous &&
      (!findings.first_error || findings.first_grouping_comma < findings.first_error->line())) {
    throw mixed_decimal_marks(findings.first_grouping_comma);
  }
  if (findings.first_error) throw Error(*findings.first_error);
  if (findings.first_surface && total.faces == 0) {
    throw Error(ErrorCode::kUnsupported, "the file has only free-form surfaces; export it as a polygon mesh",
                findings.first_surface);
  }
  if (total.positions == 0) throw no_vertices();
}

}  // namespace meshgauge::obj
