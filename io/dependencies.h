// The files that a result was made from, so that a later run can tell whether it still holds.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "io/bytes/checksum.h"

namespace meshgauge {

struct Origin;

// Changes whenever the file is written or replaced, also by a copy that keeps its size and date. It is 0
// unless `path` leads to a regular file.
std::uint64_t stamp_of_file(const std::string& path);

// A member of an archive that came through a pipe has no stamp, so its content stands for one. It is 0 if
// the archive of `mesh` has no such member.
std::uint64_t checksum_of_member(const Origin& mesh, const std::string& member);

// Files are noted before they are read, and also if they aren't there, since they may be later.
struct Dependencies {
  // A file system's clock has coarse ticks, and a second write within one leaves the stamp as it was. With
  // this, noting a file that was just written waits for the next tick.
  bool needs_exact_stamps = false;

  std::map<std::string, std::uint64_t> files;    // Stamps by path.
  std::map<std::string, std::uint64_t> members;  // Checksums by name, for an archive from a pipe.
  bool on_named_folders = false;                 // They decided whether a side file may be read.
  bool are_complete = true;                      // Not if something can't be looked at again, such as a pipe.

  void note_file(const std::string& path);

  // For a file that the work has written, which must still be there as it is now.
  void note_output(const std::string& path) { files[path] = stamp_of_file(path); }

  // For the mesh itself. It throws nothing, since opening it will name any fault.
  void note_input(const std::string& path, const Origin* origin);

  // For a side file in the archive that the mesh came from.
  void note_member(const Origin& mesh, const std::string& member);
};

}  // namespace meshgauge
