// Holds each output of a run against its other outputs and its inputs, before anything is written.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <vector>

#include "io/input.h"

namespace meshgauge::cli {

// The same by any path or link.
using FileIdentity = std::pair<dev_t, ino_t>;

inline FileIdentity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

// Every refusal is a usage error. Only regular files count: a pipe or /dev/null loses nothing.
class Outputs {
 public:
  // `role` names it in a message. "-" is standard output.
  void add(const std::string& role, const std::string& path);

  // The same for one that holds no mesh, so that a 3D file's name would be a slip.
  void add_results(const std::string& role, const std::string& path);

  bool includes(FileIdentity file) const;

  // Whether an output is the file at `path`. "-" is standard input.
  bool replaces(const std::string& path) const;

  // `role` goes on from "is also".
  void protect(const std::string& path, const std::string& role) const;

  // What a mesh names is known only once it is read. So an output can't replace the kind of file that it
  // might.
  void protect_side_files_of(const std::string& mesh) const;

 private:
  struct Output {
    std::string role;
    std::string path;
    std::optional<FileIdentity> identity;  // If it exists.
    std::string place;                     // If it doesn't: where it will be.
    std::optional<Format> side_file_of;

    Error refusal(const std::string& why) const;
  };

  const Output* output_at(const std::string& input) const;

  std::vector<Output> outputs_;
};

}  // namespace meshgauge::cli
