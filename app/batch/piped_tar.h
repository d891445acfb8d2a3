#pragma once

#include <set>

#include "app/batch/job.h"
#include "app/batch/selection.h"
#include "io/bytes/archive/tar_pipe.h"

namespace meshgauge {

// The jobs of a tar from a pipe, a few at a time.
class PipedTar {
 public:
  // `selection` must outlive it.
  PipedTar(std::string path, std::shared_ptr<Stream> pipe, const FileSelection& selection);

  // Those of `paths` that are this archive's, but don't come, are missing() once it has ended without a
  // fault.
  void await(std::span<const std::string> paths);
  const std::set<std::string>& missing() const { return awaited_; }

  // Empty at the end.
  std::vector<Job> next_jobs();

 private:
  bool chooses(const std::string& member);

  std::string path_;
  const FileSelection& selection_;
  std::shared_ptr<TarPipe> tar_;
  std::set<std::string> awaited_;
  std::atomic<bool> has_told_of_itself_ = false;  // By a mesh or a fault.
};

}  // namespace meshgauge
