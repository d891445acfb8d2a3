#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>

#include "io/bytes/source.h"

namespace meshgauge {

// Throws kUnwritable, naming the file as `name`.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

// Waits for the data to reach the disk. A full one, or a network file system, may report a failure only now.
void close_durably(Descriptor file, std::string_view name);

// Waits for other processes that replace `path`, and holds them off while the result is open. A missing file
// is created empty.
Descriptor lock_for_replacing(const std::string& path);

// For a process that is about to end on a signal. It waits for each OutputSet that has begun to appear, and
// removes all temporary files. Any thread that goes on writing then blocks.
void abandon_outputs();

// A file that appears whole, at commit(), or not at all. An unwritable path fails at construction. "-" is
// standard output.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

  // Ends the writing, and does all of commit() that a full disk is likely to fail.
  void stage();

  // What has been written so far. It must be a regular file.
  Source read_back() const;

  // It fails for a pipe.
  void write_at(std::uint64_t offset, std::string_view bytes);

  // Throws if the disk can't take that much more.
  void require_room(std::uint64_t bytes) const;

  // Drops what has been written.
  void restart();

 private:
  void name_and_close();

  std::string name_;
  std::string target_;     // Empty for a pipe or a device, which is written directly.
  std::string temporary_;  // Beside the target.
  bool has_name_ = false;  // Until it is needed, the file has none, so a killed run leaves nothing behind.
  std::uint64_t position_ = 0;
  bool is_written_ = false;
  bool is_synced_ = false;
  Descriptor file_;
};

// Files that belong together. None appears before all are written, so a failure leaves the old ones as a set.
class OutputSet {
 public:
  void add(OutputFile file) { files_.emplace_back(std::move(file)).stage(); }

  // In the order in which they were added.
  void commit();

 private:
  std::list<OutputFile> files_;
};

}  // namespace meshgauge
