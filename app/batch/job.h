#pragma once

#include "io/bytes/origin.h"
#include "io/other_formats.h"

namespace meshgauge {

class NamedFolders;
class PipedTar;

struct Job {
  std::string path;
  std::uint64_t bytes = 0;
  std::shared_ptr<const Origin> origin;  // Null for a file that is opened by its path.
  std::shared_ptr<const Error> fault;    // If it is only here to get an error record.
  std::shared_ptr<PipedTar> piped_tar;   // If it stands for meshes that are known only as they come.
  bool is_passed_over = false;           // Its fault is its format, which only --strict minds.
  std::shared_ptr<const NamedFolders> named_folders;  // Those of its run, if there are any.

  // Tell its archive, if it has one, that a run will open it, and that the run is done with it.
  void expect() const {
    if (origin && origin->archive) origin->archive->expect(origin->member);
  }
  void release() const {
    if (origin && origin->archive) origin->archive->release(origin->member);
  }

  static Job failed(std::string path, const Error& fault) {
    return {.path = std::move(path), .fault = std::make_shared<Error>(fault)};
  }
};

}  // namespace meshgauge
