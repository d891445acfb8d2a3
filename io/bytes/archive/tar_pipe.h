#pragma once

#include <functional>
#include <mutex>

#include "io/bytes/archive/tar.h"

namespace meshgauge {

// A tar that passes only once. It hands out its meshes a few at a time. As an Archive it holds their side
// files: those that it has passed, and those that it finds by reading ahead.
class TarPipe final : public Archive {
 public:
  struct Member {
    std::string name;
    std::optional<Source> content;
    std::optional<Error> fault;  // If it has no content. Without a name, it is the archive's.
  };

  // `chooses` hears the name of each member once, on any thread.
  TarPipe(std::shared_ptr<Stream> stream, std::function<bool(const std::string&)> chooses)
      : walk_(std::move(stream)), chooses_(std::move(chooses)) {}

  // Empty at the end.
  std::vector<Member> take_next_members();

  bool holds(const std::string& name) override { return find(name).has_value(); }
  Source open(const std::string& name) override;

 private:
  std::optional<Source> find(const std::string& name);
  void advance();
  void end_with(Error fault);
  void take(const TarWalk::Entry& entry);

  std::mutex mutex_;
  TarWalk walk_;
  std::function<bool(const std::string&)> chooses_;
  bool has_ended_ = false;
  std::deque<Member> waiting_;
  uint64_t waiting_bytes_ = 0;
  HeldSideFiles side_files_;
  uint64_t side_bytes_ = 0;  // Since members were last taken.
};

}  // namespace meshgauge
