#pragma once

#include <deque>
#include <ranges>
#include <string>
#include <vector>

#include "io/xml/reader.h"

namespace meshgauge::xml {

struct Element {
  std::string name;  // Without its prefix.
  std::vector<std::pair<std::string, std::string>> attributes;
  std::string text;  // From its first letter on.
  std::vector<const Element*> children;
  uint64_t line = 0;
  uint64_t text_line = 0;
  Range start_tag;
  uint64_t end = 0;  // Past its last byte.

  bool exists() const { return line != 0; }

  // Empty if it has none of that name.
  std::string_view operator[](std::string_view attribute) const;

  // The first of that name, or else one that is empty and doesn't exist.
  const Element& child(std::string_view child_name) const;

  auto all(std::string_view child_name) const {
    return children |
           std::views::filter([child_name](const Element* each) { return each->name == child_name; }) |
           std::views::transform([](const Element* each) -> const Element& { return *each; });
  }
};

// A whole document in memory.
class Tree final : public Reader {
 public:
  // After read().
  const Element& root() const { return elements_.front(); }
  const std::deque<Element>& elements() const { return elements_; }

 private:
  void open(const Tag& tag) override;
  void close() override;
  void take_text(std::string_view text) override;
  size_t find_skimmable(std::string_view text) const override;
  size_t skim(std::string_view text) override;

  std::deque<Element> elements_;
  std::vector<Element*> path_;
};

}  // namespace meshgauge::xml
