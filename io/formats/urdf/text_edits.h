// Changes a URDF's text in places, and leaves every other byte as it is.
#pragma once

#include <string>
#include <vector>

#include "io/xml/tree.h"

namespace meshgauge::urdf {

// The elements are those of the text's tree. No two changes may overlap. New XML is lines that end in \n, and
// gets the indent and the line ends of its place.
class TextEdits {
 public:
  explicit TextEdits(const std::string& text)
      : text_(text), line_end_(text.find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

  // It does nothing if the element has no such attribute.
  void set_attribute(const xml::Element& element, std::string_view name, std::string_view value);

  void replace(const xml::Element& element, std::string_view xml);
  void remove(const xml::Element& element);
  void append_children(const xml::Element& parent, std::string_view xml);

  // With the changes that lie within it, and as new XML.
  std::string text_of(const xml::Element& element) const;

  std::string whole_text() const { return edited({0, text_.size()}); }

 private:
  struct Edit {
    xml::Range range;
    std::string text;
  };

  std::string_view indent_of(const xml::Element& element) const;
  std::string indented(std::string_view xml, std::string_view indent) const;
  std::string edited(xml::Range range) const;

  const std::string& text_;
  std::string line_end_;
  std::vector<Edit> edits_;
};

}  // namespace meshgauge::urdf
