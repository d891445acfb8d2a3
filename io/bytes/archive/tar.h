// The parts that a tar in a file and a tar from a pipe share.
#pragma once

#include <deque>

#include "io/bytes/archive/archive.h"

struct archive;

namespace meshgauge {

inline constexpr size_t kTarBlockBytes = 512;

bool starts_like_tar(std::string_view head);

// Compressed or not. It takes nothing from the stream.
bool holds_tar(Stream& stream);

std::shared_ptr<ListedArchive> list_tar(const Source& source, const std::string& path);

// Goes once through the files and links of a tar.
class TarWalk {
 public:
  struct Entry {
    std::string name;
    uint64_t bytes = 0;
    std::string link;
    std::optional<uint64_t> offset;  // Of its bytes in the stream, if they lie there in one piece.
  };

  explicit TarWalk(std::shared_ptr<Stream> stream);
  TarWalk(const TarWalk&) = delete;
  TarWalk& operator=(const TarWalk&) = delete;

  // Nothing at the end.
  std::optional<Entry> next();

  // The bytes of the entry that next() has just given.
  Source read(const Entry& entry);

 private:
  template <class Work>
  int64_t guarded(const Work& work) noexcept;
  [[noreturn]] void fail() const;

  std::shared_ptr<Stream> stream_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> reader_;
};

// The latest of the files that a walk has passed and that a mesh may yet name, up to limits::kHeldTarBytes.
// Images have as much room again, so that they push out nothing that geometry needs.
class HeldSideFiles {
 public:
  static bool may_be_wanted(const TarWalk::Entry& entry);
  static bool is_image(const TarWalk::Entry& entry);

  void add(const std::string& name, const Source& content, bool is_image);
  std::optional<Source> find(const std::string& name) const;

 private:
  struct Queue {
    std::deque<std::string> order;
    uint64_t bytes = 0;
  };

  std::map<std::string, Source> files_;
  Queue images_;
  Queue others_;
};

}  // namespace meshgauge
