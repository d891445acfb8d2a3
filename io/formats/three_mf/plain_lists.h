// Nearly all of a 3MF is <vertex> and <triangle> elements in one plain form, which these read several times
// as fast as expat. Each takes a padded text, and returns how much of it was such elements.
#pragma once

#include "io/formats/three_mf/model.h"

namespace meshgauge::three_mf {

size_t skim_vertices(std::string_view text, Object& object);
size_t skim_triangles(std::string_view text, Object& object);

inline void add_triangle(Object& object, Triangle triangle, const Properties& properties) {
  if (properties != Properties()) {
    object.is_painted = object.is_painted || properties.paint != Paint();
    object.triangle_properties.resize(object.triangles.size(), {});
    object.triangle_properties.push_back(properties);
  }
  object.triangles.push_back(triangle);
}

}  // namespace meshgauge::three_mf
