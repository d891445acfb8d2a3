// A hidden file beside a run's output, with one line for each finished job. app/batch/resume.h says what the
// lines mean. It is only a cache: a line that is torn or lost costs no more than doing that job again, so the
// file is neither synced nor locked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/bytes/descriptor.h"

namespace meshgauge {

// That of the records or the one result in the file `output`.
std::string journal_beside(const std::string& output);

// That of one shard's results in a folder. Shards may run on several machines, which can't append to one
// file.
std::string journal_in(const std::string& folder, uint64_t shard, uint64_t shards);

// Those of all shards, from the oldest on.
std::vector<std::string> journals_in(const std::string& folder);

bool is_journal_name(std::string_view path);

// Nothing unless the file has all of those bytes. Unlike a Source, it doesn't mind a file that is growing.
std::optional<std::string> read_part_of(const std::string& path, uint64_t offset, size_t bytes);

// The latest line for each key in some journals. It holds only where they are. Any thread may ask.
class JournalIndex {
 public:
  // A journal that can't be read adds nothing.
  void add(const std::string& path);

  bool empty() const { return places_.empty(); }

  // Without the key and the line end.
  std::optional<std::string> find(uint64_t key) const;

  // Writes a journal again without the lines that later ones have replaced, if those are the most.
  static void compact(const std::string& path);

 private:
  struct LinePlace {
    uint64_t offset;
    uint32_t bytes;
    uint32_t journal;
  };

  std::vector<std::string> paths_;
  std::unordered_map<uint64_t, LinePlace> places_;
  uint64_t line_count_ = 0;
};

// Any thread may append. A failure to is ignored.
class JournalWriter {
 public:
  explicit JournalWriter(std::string path);

  bool is_open() const { return file_.is_open(); }
  const std::string& path() const { return path_; }
  bool has_created_it() const { return has_created_it_; }

  static std::string line(uint64_t key, std::string_view text);
  void append(std::string_view lines) const;

 private:
  std::string path_;
  Descriptor file_;
  bool has_created_it_ = false;
};

}  // namespace meshgauge
