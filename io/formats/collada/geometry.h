#pragma once

#include <functional>

#include "io/formats/collada/document.h"
#include "io/scene/geometry.h"

namespace meshgauge::collada {

// The rows of a <source>.
class Rows {
 public:
  Rows(const Document& document, const Element& source, const HostBuffer<double>& numbers);

  size_t size() const { return size_; }
  size_t width() const { return columns_.size(); }
  double at(size_t row, size_t column, double otherwise = 0) const {
    return column < columns_.size() ? numbers_[offset_ + row * stride_ + columns_[column]] : otherwise;
  }
  Vec3 vector(size_t row) const { return {at(row, 0), at(row, 1), at(row, 2)}; }

 private:
  const HostBuffer<double>& numbers_;
  size_t offset_;
  size_t stride_;
  std::vector<size_t> columns_;
  size_t size_ = 0;
};

// Reads each <mesh> and each array once, however many name it.
class GeometryReader {
 public:
  GeometryReader(const Document& document, bool keep_colours)
      : document_(document), keep_colours_(keep_colours) {}

  // Its materials are the symbols that an instance binds. It has only the vertices that its primitives use.
  // `deform` still sees them all, in the order of the <vertices>.
  scene::Geometry read(const Element& mesh, const std::function<void(HostMesh&)>& deform = {});

  const Rows& rows_of(const Element& source);

  // For a file without any primitives, which is a cloud.
  void keep_unused_vertices() { keeps_unused_ = true; }

 private:
  const Document& document_;
  bool keep_colours_;
  bool keeps_unused_ = false;
  uint64_t rows_copied_ = 0;
  std::map<const Element*, HostBuffer<double>> arrays_;
  std::map<const Element*, Rows> rows_;
};

}  // namespace meshgauge::collada
