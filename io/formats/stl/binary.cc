// Binary STL: its layout, and the ways in which writers depart from it.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>

#include "io/bytes/encoding.h"
#include "io/formats/stl/stl.h"
#include "io/packed.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr size_t kCountOffset = kStlHeaderBytes - sizeof(uint32_t);
constexpr size_t kAttributeOffset = kStlFacetBytes - sizeof(uint16_t);

uint64_t length_for(uint64_t facets) { return kStlHeaderBytes + facets * kStlFacetBytes; }

uint32_t declared_facets(std::string_view head) {
  uint32_t count = 0;
  std::memcpy(&count, &head[kCountOffset], sizeof count);
  return count;
}

bool is_all_padding(const Source& source, uint64_t offset) {
  constexpr size_t kStep = size_t{1} << 16;
  for (; offset < source.size(); offset += kStep) {
    if (!without_padding(source.peek(offset, kStep)).empty()) return false;
  }
  return true;
}

Source from_big_endian(const Source& source) {
  HostBuffer<char> bytes = source.read_all();
  const auto turn_word = [&](size_t at) { std::ranges::reverse(std::span(bytes).subspan(at, 4)); };
  turn_word(kCountOffset);
  for (size_t facet = kStlHeaderBytes; facet < bytes.size(); facet += kStlFacetBytes) {
    for (size_t word = 0; word < kAttributeOffset; word += 4) turn_word(facet + word);
  }
  return Source(std::move(bytes));
}

// Most writers keep a colour in a facet's last two bytes, or nothing. A few count further bytes there, which
// shows only in that these add up to the file's length.
std::optional<Source> without_attribute_bytes(const Source& source, uint64_t facets) {
  constexpr size_t kStep = size_t{1} << 18;
  const auto walk = [&](const auto& take) {
    std::string window;
    uint64_t window_offset = 0;
    uint64_t offset = kStlHeaderBytes;
    for (uint64_t left = facets; left > 0; --left) {
      if (offset + left * kStlFacetBytes > source.size()) return false;
      if (offset + kStlFacetBytes > window_offset + window.size()) {
        window = source.peek(window_offset = offset, kStep);
      }
      const std::string_view facet = std::string_view(window).substr(offset - window_offset, kStlFacetBytes);
      take(facet);
      uint16_t attribute_bytes = 0;
      std::memcpy(&attribute_bytes, &facet[kAttributeOffset], sizeof attribute_bytes);
      offset += kStlFacetBytes + attribute_bytes;
    }
    return offset > length_for(facets) && offset <= source.size() && is_harmless_tail(source.peek(offset, 3));
  };
  if (!walk([](std::string_view /*facet*/) {})) return std::nullopt;
  HostBuffer<char> bytes;
  bytes.append(source.peek(0, kStlHeaderBytes));
  walk([&](std::string_view facet) { bytes.append(facet); });
  return Source(std::move(bytes));
}

// The header and its count may have been shifted too.
bool was_written_as_text(const Source& source) {
  std::string head = source.peek(0, 2 * kStlHeaderBytes);
  for (size_t at = 0; (at = head.find("\r\n", at)) != std::string::npos; ++at) head.erase(at, 1);
  if (head.size() < kStlHeaderBytes || declared_facets(head) == 0) return false;
  const uint64_t intended = length_for(declared_facets(head));
  return source.size() > intended && source.size() - intended <= count_widened_line_ends(source, 0);
}

// Calls visit(facet, bits) with each facet's last two bytes.
template <class Visit>
void for_each_attribute(const Source& source, uint64_t count, const Visit& visit) {
  constexpr size_t kFacetsAtOnce = 4096;
  std::string facets;
  for (uint64_t facet = 0; facet < count; ++facet) {
    if (facet % kFacetsAtOnce == 0) facets = source.peek(length_for(facet), kFacetsAtOnce * kStlFacetBytes);
    uint16_t bits = 0;
    std::memcpy(&bits, &facets[facet % kFacetsAtOnce * kStlFacetBytes + kAttributeOffset], sizeof bits);
    visit(facet, bits);
  }
}

// The colour that a header of Materialise's kind announces.
std::optional<Rgba> colour_in_header(const Source& source) {
  constexpr std::string_view kMark = "COLOR=";
  const std::string header = source.peek(0, kCountOffset);
  const size_t mark = header.find(kMark);
  if (mark == std::string::npos || mark + kMark.size() + 4 > header.size()) return std::nullopt;
  const auto level = [&](size_t channel) -> double {
    return static_cast<uint8_t>(header[mark + kMark.size() + channel]);
  };
  return Rgba::from_levels({level(0), level(1), level(2)}, level(3), 255);
}

bool is_colour(uint16_t bits, bool is_materialise) { return (bits >> 15 != 0) != is_materialise; }

}  // namespace

std::optional<Source> as_standard_stl(const Source& source, Warnings& warnings) {
  if (source.size() < length_for(1)) return std::nullopt;
  const uint32_t declared = declared_facets(source.peek(0, kStlHeaderBytes));
  if (source.size() == length_for(declared)) return std::nullopt;
  if (source.size() == length_for(__builtin_bswap32(declared))) {
    warnings.add(
        {"binary_layout", "the STL's numbers were read as big-endian, since only then does its count fit"});
    return from_big_endian(source);
  }
  if (was_written_as_text(source)) throw written_as_text();
  auto standard = without_attribute_bytes(source, declared);
  if (standard) {
    warnings.add({"binary_layout", "bytes that follow the facets' attribute counts were ignored"});
  }
  return standard;
}

bool stl_count_is_plausible(std::string_view head, uint64_t file_bytes) {
  if (file_bytes < length_for(1)) return false;
  const uint32_t declared = declared_facets(head);
  return declared == 0 ? has_whole_stl_facets(file_bytes) : length_for(declared) <= file_bytes;
}

bool stl_count_matches(std::string_view head, uint64_t file_bytes) {
  if (file_bytes < kStlHeaderBytes + kStlFacetBytes ||
      declared_facets(head) != (file_bytes - kStlHeaderBytes) / kStlFacetBytes) {
    return false;
  }
  // One character of a short UTF-32 text could match by chance, and so could four of a huge plain one.
  bool is_utf32 = true;
  for (size_t at = kStlHeaderBytes; at < kStlHeaderBytes + 48; at += 4) {
    is_utf32 = is_utf32 && head[at] != 0 && head[at + 2] == 0 && head[at + 3] == 0;
  }
  if (is_utf32) return false;
  return std::ranges::any_of(head, [](char byte) { return static_cast<uint8_t>(byte) < '\t'; });
}

StlLayout stl_layout(const Source& source) {
  if (source.size() < kStlHeaderBytes) {
    throw Error(ErrorCode::kTruncated,
                "the file is truncated: it ends before the STL header's triangle count");
  }
  const uint64_t declared = declared_facets(source.peek(0, kStlHeaderBytes));
  const uint64_t held = (source.size() - kStlHeaderBytes) / kStlFacetBytes;
  const std::string mismatch =
      fmt::format("the header counts {} triangles, but the file holds {}", declared, held);
  StlLayout layout{{kStlHeaderBytes, declared, kStlFacetBytes}};
  const uint64_t end = length_for(declared);
  if (declared > held) throw Error(ErrorCode::kTruncated, mismatch + "; it is truncated");
  if (!is_all_padding(source, end)) {
    const bool is_whole = has_whole_stl_facets(source.size());
    // A writer that streams can't go back to fill in the count.
    if (declared == 0 && is_whole) {
      layout.facets.count = held;
      layout.warnings.add({"wrong_count", mismatch + "; all of them were read"});
    } else if (declared < held) {
      throw Error(ErrorCode::kCorrupt, mismatch);
    } else {
      layout.warnings.add(trailing_bytes_warning(source.size() - end));
    }
  }
  if (layout.facets.count == 0) throw no_vertices();
  check_limit(3 * layout.facets.count, limits::kVertices, "vertices");
  return layout;
}

// Two conventions keep five bits of each level in a facet's last two bytes. Materialise's is announced in the
// header, with a colour for the facets whose top bit is set. VisCAM's sets that bit for a colour, blue
// lowest.
FileColours read_binary_stl_colours(const Source& source) {
  const std::optional<Rgba> usual = colour_in_header(source);
  const bool is_materialise = usual.has_value();
  const uint64_t count = stl_layout(source).facets.count;
  HostBuffer<Rgba> colours;
  if (usual) colours.resize(count, *usual);
  for_each_attribute(source, count, [&](uint64_t facet, uint16_t bits) {
    if (!is_colour(bits, is_materialise)) return;
    const auto five_from = [&](int bit) -> double { return bits >> bit & 31; };
    colours.resize(count, {});
    colours[facet] = Rgba::from_levels(
        {five_from(is_materialise ? 0 : 10), five_from(5), five_from(is_materialise ? 10 : 0)}, 31, 31);
  });
  return {.of_faces = std::move(colours)};
}

bool has_stl_facet_tags(const Source& source) {
  const bool is_materialise = colour_in_header(source).has_value();
  std::set<uint16_t> tags;
  for_each_attribute(source, stl_layout(source).facets.count, [&](uint64_t /*facet*/, uint16_t bits) {
    if (!is_colour(bits, is_materialise)) tags.insert(bits);
  });
  return tags.size() > 1;
}

}  // namespace meshgauge
