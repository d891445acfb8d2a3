// A COLLADA file's elements, and the ways in which they name each other.
#pragma once

#include <map>

#include "io/xml/tree.h"
#include "mesh/mesh.h"

namespace meshgauge::collada {

using xml::Element;

class Document {
 public:
  Document(const Source& source, Warnings& warnings);

  const Element& root() const { return tree_->root(); }
  const std::deque<Element>& elements() const { return tree_->elements(); }
  Warnings& warnings() const { return warnings_; }

  // The element of this kind that `url` names, or null. Exporters repeat ids, so a child of `near` comes
  // first.
  const Element* find(std::string_view kind, std::string_view url, const Element* near = nullptr) const;

  // The same for the url in an attribute, which must name one.
  const Element& target(std::string_view kind, const Element& from, std::string_view attribute,
                        const Element* near = nullptr) const;

  HostBuffer<double> numbers(const Element& element) const;

  // Just so many.
  HostBuffer<double> numbers(const Element& element, size_t count) const;

  uint64_t whole_attribute(const Element& element, std::string_view name, uint64_t otherwise) const;

 private:
  std::unique_ptr<xml::Tree> tree_;
  Warnings& warnings_;
  // By kind, id and parent. Under a null parent stands the first in the file.
  std::map<std::tuple<std::string_view, std::string_view, const Element*>, const Element*> by_id_;
};

// Its name, or else its id, or else `otherwise`.
std::string name_of(const Element& element, std::string_view otherwise);

}  // namespace meshgauge::collada
