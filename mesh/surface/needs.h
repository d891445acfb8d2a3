#pragma once

#include <cstdint>

namespace meshgauge {

// What some work will ask of a Surface, as bits. It decides what is read, and how long things are kept.
using Needs = std::uint32_t;

namespace needs {

// What a Surface builds, in the order in which a report is done with them.
inline constexpr Needs kStars = 1 << 0;
inline constexpr Needs kEdgePartners = 1 << 1;
inline constexpr Needs kEdges = 1 << 2;
inline constexpr Needs kShells = 1 << 3;
inline constexpr Needs kBvh = 1 << 4;

// What it has only if that was asked for when it was loaded.
inline constexpr Needs kUvsAndNormals = 1 << 5;
inline constexpr Needs kColours = 1 << 6;
inline constexpr Needs kWeldedNumbers = 1 << 7;

// It will be asked again, so it drops nothing.
inline constexpr Needs kReuse = 1 << 8;

// What algorithms/solid/shape.h works out. That in turn asks for the edges, their partners and the BVH.
inline constexpr Needs kShape = 1 << 9;

// How polygons were split and vertices welded, so that they can be written as they came.
inline constexpr Needs kFileOrder = 1 << 10;

// Further sets of texture coordinates, and skin weights, which are read only if this is asked for.
inline constexpr Needs kAllChannels = 1 << 11;

// The counts of a scene, its materials, and the headers of their images. kColours brings them too.
inline constexpr Needs kAsset = 1 << 12;

// It will be simplified, which matters only to the choice of a back end.
inline constexpr Needs kSimplifying = 1 << 13;

inline constexpr Needs kAllThatIsWritten = kUvsAndNormals | kColours | kFileOrder;
inline constexpr Needs kAdjacency = kStars | kEdgePartners | kEdges;

}  // namespace needs
}  // namespace meshgauge
