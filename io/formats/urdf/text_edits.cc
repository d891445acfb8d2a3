#include "io/formats/urdf/text_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "io/text.h"
#include "io/wording.h"

namespace meshgauge::urdf {

void TextEdits::set_attribute(const xml::Element& element, std::string_view name, std::string_view value) {
  // The attributes are in the tag's order, and each has one pair of quotes.
  size_t end = element.start_tag.begin;
  for (const auto& attribute : element.attributes) {
    const size_t begin = text_.find_first_of("\"'", end + 1);
    end = text_.find(text_[begin], begin + 1);
    if (attribute.first == name) edits_.push_back({{begin, end + 1}, '"' + xml_text(value) + '"'});
  }
}

std::string_view TextEdits::indent_of(const xml::Element& element) const {
  const std::string_view before = std::string_view(text_).substr(0, element.start_tag.begin);
  return before.substr(before.find_last_not_of(" \t") + 1);
}

// Without the first line's indent, and the last one's end.
std::string TextEdits::indented(std::string_view xml, std::string_view indent) const {
  std::string result;
  for (const char letter : xml.substr(0, xml.size() - 1)) {
    if (letter == '\n') {
      result.append(line_end_).append(indent);
    } else {
      result += letter;
    }
  }
  return result;
}

void TextEdits::replace(const xml::Element& element, std::string_view xml) {
  edits_.push_back({{element.start_tag.begin, element.end}, indented(xml, indent_of(element))});
}

void TextEdits::remove(const xml::Element& element) {
  edits_.push_back({{text_.find_last_not_of(" \t\r\n", element.start_tag.begin - 1) + 1, element.end}, ""});
}

void TextEdits::append_children(const xml::Element& parent, std::string_view xml) {
  const std::string outer(indent_of(parent));
  const std::string inner =
      parent.children.empty() ? outer + "  " : std::string(indent_of(*parent.children.back()));
  const std::string lines = line_end_ + inner + indented(xml, inner);
  if (parent.end == parent.start_tag.end) {
    edits_.push_back(
        {{parent.end - 2, parent.end}, fmt::format(">{}{}{}</{}>", lines, line_end_, outer, parent.name)});
  } else {
    const uint64_t place = parent.children.empty() ? parent.start_tag.end : parent.children.back()->end;
    edits_.push_back({{place, place}, lines});
  }
}

std::string TextEdits::text_of(const xml::Element& element) const {
  const std::string_view indent = indent_of(element);
  std::istringstream lines(edited({element.start_tag.begin, element.end}));
  std::string xml;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    xml.append(line, line.starts_with(indent) ? indent.size() : 0) += '\n';
  }
  return xml;
}

std::string TextEdits::edited(xml::Range range) const {
  std::vector<const Edit*> within;
  for (const Edit& edit : edits_) {
    if (edit.range.begin >= range.begin && edit.range.end <= range.end) within.push_back(&edit);
  }
  std::ranges::stable_sort(within, {}, [](const Edit* edit) { return edit->range.begin; });
  std::string result;
  uint64_t place = range.begin;
  for (const Edit* edit : within) {
    result.append(text_, place, edit->range.begin - place).append(edit->text);
    place = edit->range.end;
  }
  return result.append(text_, place, range.end - place);
}

}  // namespace meshgauge::urdf
