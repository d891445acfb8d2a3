#include "app/batch/journal.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <ranges>

#include "core/error.h"
#include "io/bytes/output_file.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".meshgauge-resume";
constexpr size_t kKeyDigits = 16;

}  // namespace

std::string journal_beside(const std::string& output) {
  const fs::path path = output;
  return path.parent_path() / fmt::format(".{}{}", path.filename().string(), kExtension);
}

std::string journal_in(const std::string& folder, uint64_t shard, uint64_t shards) {
  return fs::path(folder) /
         fmt::format("{}{}", shards == 1 ? "" : fmt::format(".{}-of-{}", shard, shards), kExtension);
}

std::vector<std::string> journals_in(const std::string& folder) {
  std::vector<std::pair<fs::file_time_type, std::string>> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (is_journal_name(entry.path().native()))
      found.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(found);
  const auto paths = std::views::values(found);
  return {paths.begin(), paths.end()};
}

bool is_journal_name(std::string_view path) { return path.ends_with(kExtension); }

void JournalIndex::add(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  const auto journal = static_cast<uint32_t>(paths_.size());
  paths_.push_back(path);
  std::ifstream file(path, std::ios::binary);
  uint64_t offset = 0;
  for (std::string line; std::getline(file, line); offset += line.size() + 1) {
    uint64_t key = 0;
    if (line.size() <= kKeyDigits || line.size() > UINT32_MAX ||
        std::from_chars(line.data(), &line[kKeyDigits], key, 16).ptr != &line[kKeyDigits]) {
      continue;
    }
    places_[key] = {offset + kKeyDigits + 1, static_cast<uint32_t>(line.size() - kKeyDigits - 1), journal};
    ++line_count_;
  }
}

std::optional<std::string> JournalIndex::find(uint64_t key) const {
  const auto found = places_.find(key);
  if (found == places_.end()) return std::nullopt;
  const auto [offset, bytes, journal] = found->second;
  // There may be more journals than a process can keep open.
  return read_part_of(paths_[journal], offset, bytes);
}

void JournalIndex::compact(const std::string& path) {
  JournalIndex index;
  index.add(path);
  if (index.line_count_ < 2 * index.places_.size() || index.empty()) return;
  try {
    OutputFile file(path);
    for (const uint64_t key : std::views::keys(index.places_))
      file.write(JournalWriter::line(key, index.find(key).value_or("")));
    file.commit();
  } catch (const Error&) {
    return;  // It serves as it is too.
  }
}

JournalWriter::JournalWriter(std::string path) : path_(std::move(path)) {
  constexpr int kFlags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  file_ = Descriptor(open(path_.c_str(), kFlags | O_CREAT | O_EXCL, 0666));
  has_created_it_ = file_.is_open();
  if (has_created_it_) return;
  file_ = Descriptor(open(path_.c_str(), kFlags));
  // A killed run may have left half a line.
  std::error_code ignored;
  if (read_part_of(path_, fs::file_size(path_, ignored) - 1, 1) != "\n") append("\n");
}

std::string JournalWriter::line(uint64_t key, std::string_view text) {
  return fmt::format("{:0{}x} {}\n", key, kKeyDigits, text);
}

void JournalWriter::append(std::string_view lines) const {
  if (file_.is_open() && !lines.empty()) std::ignore = write(file_.number(), lines.data(), lines.size());
}

std::optional<std::string> read_part_of(const std::string& path, uint64_t offset, size_t bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const off_t size = lseek(file.number(), 0, SEEK_END);
  if (size < 0 || offset > static_cast<uint64_t>(size) || bytes > size - offset) return std::nullopt;
  std::string part(bytes, '\0');
  const ssize_t count = pread(file.number(), part.data(), bytes, static_cast<off_t>(offset));
  return count == static_cast<ssize_t>(bytes) ? std::optional(std::move(part)) : std::nullopt;
}

}  // namespace meshgauge
