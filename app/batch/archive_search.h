// Turns archives into a job for each of their meshes.
#pragma once

#include "app/batch/paths.h"

namespace meshgauge {

// Each function returns whether it has dealt with the path. If not, that is a job like any other.
class ArchiveSearch {
 public:
  ArchiveSearch(const FileSelection& selection, bool strict, FoundFiles& found)
      : selection_(selection), strict_(strict), found_(found) {}

  // A regular file.
  bool add_whole(const std::string& path, bool was_in_folder);

  // A member or a folder of an archive. The `job` of a member gets its origin.
  bool add_within(const PathInFile& within, Job& job);

  // Standard input or a FIFO. If it had to be opened, the `job` gets its origin.
  bool add_piped(Job& job);

 private:
  std::shared_ptr<ListedArchive> listed(const std::string& path);
  void add_members(const std::shared_ptr<ListedArchive>& archive, const std::string& path,
                   const std::string& folder, bool was_in_folder);
  void add_fault(const std::string& path, const Error& fault);

  const FileSelection& selection_;
  bool strict_;
  FoundFiles& found_;
};

}  // namespace meshgauge
