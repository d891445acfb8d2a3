// Lists of points that are no meshes: NumPy's arrays, and tables of text. No search of a folder chooses them.
#pragma once

#include "io/input.h"

namespace meshgauge {

// Either of the two, as a cloud.
extern const Format kPointListFormat;

bool is_named_as_point_list(std::string_view path);

// For an input that was opened as such a list: whether it starts like a mesh after all.
bool holds_mesh(const Input& input);

// In the file's order. There may be none. A point that isn't finite is an error.
HostBuffer<Vec3> read_point_list(const Input& input);

HostBuffer<Vec3> read_npy_points(const Source& source);
HostBuffer<Vec3> read_csv_points(const Source& source);

}  // namespace meshgauge
