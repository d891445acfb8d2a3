#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace meshgauge {

// A folder or file as it is written, made absolute, and where it really is.
struct ResolvedPath {
  std::filesystem::path written;
  std::filesystem::path real;

  static ResolvedPath of(const std::filesystem::path& path);
};

// The folders on a command line. Side files may lie anywhere below them. Any thread may ask.
class NamedFolders {
 public:
  explicit NamedFolders(std::vector<std::string> names) : names_(std::move(names)) {}

  // The names of those that hold an absolute path, in either spelling, from the innermost on.
  std::vector<std::string> enclosing(const std::filesystem::path& path) const;

  std::uint64_t checksum() const;

 private:
  void list_places() const;

  std::vector<std::string> names_;

  // Few meshes need these, and there may be thousands.
  mutable std::once_flag are_listed_;
  mutable std::map<std::filesystem::path, std::string> names_by_place_;
  mutable std::uint64_t checksum_ = 0;
};

// The way from `folder` down to `path`, judged by their names alone. Nothing if it doesn't lie under it.
std::optional<std::filesystem::path> way_down(const std::filesystem::path& folder,
                                              const std::filesystem::path& path);

}  // namespace meshgauge
