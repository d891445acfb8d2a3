#include "io/bytes/origin.h"

#include <sys/stat.h>

#include <filesystem>

namespace meshgauge {

std::optional<PathInFile> split_at_file(const std::string& path) {
  struct stat status{};
  for (size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string::npos;) {
    const std::string file = path.substr(0, slash);
    if (stat(file.c_str(), &status) != 0) break;
    if (S_ISREG(status.st_mode)) return PathInFile{file, member_name(path.substr(slash + 1))};
  }
  return std::nullopt;
}

bool can_be_read_again(const std::string& path) {
  std::error_code ignored;
  const std::optional<PathInFile> within = split_at_file(path);
  return path != "-" && !path.starts_with("/dev/") &&
         std::filesystem::is_regular_file(within ? within->file : path, ignored);
}

Origin locate(const std::string& path) {
  try {
    return {.opened = OpenedFile::at(path)};
  } catch (const Error&) {
    const std::optional<PathInFile> within = split_at_file(path);
    std::shared_ptr<Archive> archive =
        within ? list_archive(Source::open_regular(within->file), within->file) : nullptr;
    if (!archive) throw;
    return {std::move(archive), within->rest};
  }
}

}  // namespace meshgauge
