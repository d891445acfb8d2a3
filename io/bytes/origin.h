// From a path to bytes. A path may lead into an archive, as parts.zip/lid.stl does.
#pragma once

#include "io/bytes/archive/archive.h"

namespace meshgauge {

// Where an input's bytes are, if not simply in the file at its path.
struct Origin {
  std::shared_ptr<Archive> archive;  // Its side files are there too.
  std::string member;
  std::optional<OpenedFile> opened;  // What can't be opened a second time.

  OpenedFile open() const { return opened ? *opened : OpenedFile{archive->open(member)}; }
};

struct PathInFile {
  std::string file;
  std::string rest;  // As member_name() gives it.
};

// Nothing unless the path goes on after a regular file, as if that were a folder.
std::optional<PathInFile> split_at_file(const std::string& path);

// A saved path may name a pipe, which would block, or what has since become a folder.
bool can_be_read_again(const std::string& path);

Origin locate(const std::string& path);

}  // namespace meshgauge
