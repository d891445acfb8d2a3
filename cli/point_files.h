// The files that `sample`, `query` and `grid` write.
#pragma once

#include "algorithms/points/request.h"
#include "io/bytes/piece_file.h"
#include "report/json.h"

namespace meshgauge::cli {

class PointFile : public PointSink {
 public:
  // Adds to the record's `output`.
  virtual void describe(Json& /*output*/) const {}
  virtual void commit(const PointResult& result) = 0;
};

// Whether it is CSV or PLY, which take one matrix of doubles.
bool is_table(std::string_view extension);

std::unique_ptr<PointFile> make_point_file(std::string_view extension, PieceFile& out,
                                           const PointRequest& request);

}  // namespace meshgauge::cli
