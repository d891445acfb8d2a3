// Lists of points that are no meshes: NumPy's arrays, and tables of text. No search of a folder chooses them.
#pragma once

#include "io/input.h"

namespace meshgauge {

// Either of the two, as a cloud.
extern const Format kPointListFormat;

bool is_named_as_point_list(std::string_view path);

// For an input that was opened as such a list: whether it starts like a mesh after all.
bool holds_mesh(const Input& input);

// In the file's order, and so that each row of a table keeps its place. There may be none. A point that isn't
// finite is an error. `unit` gets the metres in the unit that a table states, if it does.
HostBuffer<Vec3> read_point_list(const Input& input, std::optional<double>* unit = nullptr);

struct ListedPoints {
  HostBuffer<Vec3> positions;
  std::optional<double> unit;  // In metres.
};

struct TableOptions {
  bool is_scan;     // Its extension says that x, y and z come first.
  bool keeps_rows;  // Results will be laid beside its rows, so none may be passed over before a point.
};

HostBuffer<Vec3> read_npy_points(const Source& source);
ListedPoints read_csv_points(const Source& source, const TableOptions& options);

}  // namespace meshgauge
