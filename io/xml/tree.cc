#include "io/xml/tree.h"

#include <emmintrin.h>

#include "core/limits.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::xml {
namespace {

// How much of a padded text's start is numbers and spaces, in which XML has nothing to interpret. A carriage
// return counts only before a line feed, since lines are counted by those.
size_t length_of_numbers(std::string_view text) {
  for (size_t first = 0; first < text.size(); first += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + first));
    const __m128i next = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + first + 1));
    const auto is = [](__m128i some, char letter) { return _mm_cmpeq_epi8(some, _mm_set1_epi8(letter)); };
    const __m128i digits_and_signs =
        _mm_cmpgt_epi8(bytes, _mm_set1_epi8('+' - 1)) & _mm_cmplt_epi8(bytes, _mm_set1_epi8('9' + 1));
    const __m128i plain = digits_and_signs | is(bytes, ' ') | is(bytes, '\n') | is(bytes, '\t') |
                          is(bytes | _mm_set1_epi8(0x20), 'e') | (is(bytes, '\r') & is(next, '\n'));
    if (const uint64_t others = ~_mm_movemask_epi8(plain) & 0xFFFF; others != 0)
      return lesser(first + trailing_zeros(others), text.size());
  }
  return text.size();
}

}  // namespace

std::string_view Element::operator[](std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &std::pair<std::string, std::string>::first);
  return found == attributes.end() ? std::string_view() : found->second;
}

const Element& Element::child(std::string_view child_name) const {
  static const Element missing;
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found == children.end() ? missing : **found;
}

void Tree::open(const Tag& tag) {
  Element& element = elements_.emplace_back(
      Element{.name = std::string(local_name(tag.name)), .line = line(), .start_tag = tag_range()});
  check_limit(elements_.size(), limits::kDocumentRecords, "XML elements", element.line);
  for (const char** pair = tag.attributes; *pair != nullptr; pair += 2) {
    element.attributes.emplace_back(pair[0], pair[1]);
  }
  if (!path_.empty()) path_.back()->children.push_back(&element);
  path_.push_back(&element);
}

void Tree::close() {
  path_.back()->end = tag_range().end;
  path_.pop_back();
}

void Tree::take_text(std::string_view text) {
  Element& element = *path_.back();
  if (element.text.empty()) {
    if (std::ranges::all_of(text, is_space)) return;
    element.text_line = line();
  }
  element.text += text;
}

// Nearly all of a COLLADA file is long lists of numbers.
size_t Tree::find_skimmable(std::string_view text) const {
  constexpr size_t kLongText = 256;
  for (size_t start = 0; (start = text.find('>', start)) != std::string_view::npos;) {
    if (text.substr(++start, kLongText).find('<') == std::string_view::npos) return start;
  }
  return std::string_view::npos;
}

size_t Tree::skim(std::string_view text) {
  if (path_.empty()) return 0;
  text = text.substr(0, length_of_numbers(text));
  Element& element = *path_.back();
  const size_t first = element.text.empty() ? lesser(text.find_first_not_of(" \t\r\n"), text.size()) : 0;
  if (element.text.empty()) element.text_line = line() + count_line_feeds(text.substr(0, first));
  element.text += text.substr(first);
  return text.size();
}

}  // namespace meshgauge::xml
