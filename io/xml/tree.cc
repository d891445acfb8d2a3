#include "io/xml/tree.h"

#include "core/limits.h"
#include "io/scan.h"

namespace meshgauge::xml {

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

}  // namespace meshgauge::xml
