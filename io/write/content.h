// What a mesh may have besides its triangles, and a format may or may not hold.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "mesh/mesh.h"

namespace meshgauge {

// A set of the bits below.
using Contents = std::uint32_t;

namespace content {

inline constexpr Contents kPolygons = 1 << 0;
inline constexpr Contents kUvs = 1 << 1;
inline constexpr Contents kNormals = 1 << 2;
inline constexpr Contents kColours = 1 << 3;
inline constexpr Contents kObjectNames = 1 << 4;
inline constexpr Contents kGroupNames = 1 << 5;
inline constexpr Contents kMaterialNames = 1 << 6;
inline constexpr Contents kMaterialColours = 1 << 7;
inline constexpr Contents kEmission = 1 << 8;
inline constexpr Contents kTextures = 1 << 9;
inline constexpr Contents kUnit = 1 << 10;
inline constexpr Contents kUnusedVertices = 1 << 11;
inline constexpr Contents kPbrFactors = 1 << 12;
inline constexpr Contents kSidedness = 1 << 13;

// These say how something was kept only in part.
inline constexpr Contents kUvSeams = 1 << 14;
inline constexpr Contents kHardEdges = 1 << 15;
inline constexpr Contents kColourBorders = 1 << 16;
inline constexpr Contents kOpacity = 1 << 17;
inline constexpr Contents kOddCharacters = 1 << 18;
inline constexpr Contents kCollapsedTriangles = 1 << 19;
inline constexpr Contents kSomeMaps = 1 << 20;
inline constexpr Contents kMapping = 1 << 21;
inline constexpr Contents kInstances = 1 << 22;

inline constexpr Contents kNames = kObjectNames | kGroupNames | kMaterialNames;

// By bit, as a message names them.
inline constexpr auto kWords =
    std::to_array<std::string_view>({"polygons, which became triangles",
                                     "UVs",
                                     "normals",
                                     "colours",
                                     "object names",
                                     "group names",
                                     "material names",
                                     "materials' colours",
                                     "emission",
                                     "textures",
                                     "the unit",
                                     "unused vertices",
                                     "metalness and roughness",
                                     "that materials are double-sided",
                                     "UVs, which differ between the faces at a vertex",
                                     "normals, which differ between the faces at a vertex",
                                     "borders between colours",
                                     "opacity",
                                     "characters that a name can't have there",
                                     "collapsed triangles",
                                     "some textures, whose kind or image format it can't hold",
                                     "how some textures are turned, mirrored, filtered or cut out",
                                     kLostInstances});

}  // namespace content
}  // namespace meshgauge
