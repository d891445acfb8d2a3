// Checks, before anything is written, that no output of a run is also another output or an input.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <vector>

#include "app/backends/backend.h"
#include "app/batch/job.h"

namespace meshgauge {

// The same by any path or link.
using FileIdentity = std::pair<dev_t, ino_t>;

inline FileIdentity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

// Nothing if there is no such file. Links are followed.
std::optional<FileIdentity> identity_at(const std::string& path);

// Whether a file is empty, or starts as the output of `stats` or `check` does in some format.
bool holds_results(const std::string& path);

// Every refusal is a usage error. Only regular files count: a pipe or /dev/null loses nothing.
class Outputs {
 public:
  // `role` names it in a message. "-" is standard output.
  void add(const std::string& role, const std::string& path);

  // The same for one that holds no mesh, so that a 3D file's name would be a slip.
  void add_results(const std::string& role, const std::string& path);

  // The same for one that could be a texture.
  void add_picture(const std::string& role, const std::string& path);

  bool includes(FileIdentity file) const;

  // Whether an output is the file at `path`. "-" is standard input.
  bool replaces(const std::string& path) const;

  // `role` goes on from "is also".
  void protect(const std::string& path, const std::string& role) const;

  // What a mesh names is known only once it is read. So this reads them, if an output would replace anything
  // but earlier results.
  void protect_side_files_of(std::span<const Job> jobs, const LoadOptions& load) const;

 private:
  struct Output {
    std::string role;
    std::string path;
    std::optional<FileIdentity> identity;  // If it exists.
    std::string place;                     // If it doesn't: where it will be.

    Error refusal(const std::string& why) const;
  };

  const Output* output_at(const std::string& input) const;

  std::vector<Output> outputs_;
  bool replaces_foreign_file_ = false;
};

}  // namespace meshgauge
