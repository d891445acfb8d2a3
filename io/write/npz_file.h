// NumPy's zip of named arrays. They aren't compressed, so each one's place is known from the start, and all
// of them can grow at once.
#pragma once

#include "io/bytes/archive/zip_records.h"
#include "io/bytes/output_file.h"
#include "io/write/npy.h"

namespace meshgauge {

class NpzFile {
 public:
  // It starts `file` anew.
  explicit NpzFile(OutputFile& file) : file_(file) { file.restart(); }

  // Returns the array's number.
  size_t declare(std::string_view name, const NpyArray& array);

  // Throws if the disk can't take all that has been declared.
  void require_room() const { file_.require_room(end_); }

  // Its next values.
  void append(size_t array, std::string_view bytes);

  // Call once all values are there.
  void commit();

 private:
  OutputFile& file_;
  std::vector<ZipRecord> members_;
  std::vector<std::string> heads_;  // Of the arrays.
  std::vector<uint64_t> next_;      // Where each one's next values go.
  uint64_t end_ = 0;
};

}  // namespace meshgauge
