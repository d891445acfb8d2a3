#pragma once

#include <set>

#include "batch/job.h"
#include "batch/selection.h"
#include "io/archive/tar_pipe.h"

namespace meshgauge {

// The jobs of a tar from a pipe, a few at a time.
class PipedTar {
 public:
  // `selection` must outlive it.
  PipedTar(std::string path, std::shared_ptr<Stream> pipe, const FileSelection& selection);

  // For one that an earlier run has done. Returns whether the path is one of this archive's.
  bool leave_out(const std::string& path);

  // Empty at the end.
  std::vector<Job> next_jobs();

 private:
  bool chooses(const std::string& member);

  std::string path_;
  const FileSelection& selection_;
  std::shared_ptr<TarPipe> tar_;
  std::set<std::string> left_out_;
  std::atomic<bool> has_told_of_itself_ = false;  // By a mesh or a fault.
};

}  // namespace meshgauge
