// A tar that can be read more than once. The members of a plain one are read where they lie. A compressed one
// is inflated to list it. If it is too large to be held from then on, it is inflated again as its members are
// opened.
#include <mutex>

#include "core/limits.h"
#include "core/memory_budget.h"
#include "io/bytes/archive/tar.h"
#include "io/bytes/compression.h"
#include "io/format.h"

namespace meshgauge {
namespace {

// The members of one archive, if they all fit in the room that all archives share.
class HeldMembers {
 public:
  HeldMembers() = default;
  HeldMembers(const HeldMembers&) = delete;
  HeldMembers& operator=(const HeldMembers&) = delete;
  ~HeldMembers() { drop(); }

  static uint64_t room() { return std::min(limits::kHeldListedBytes, memory_limit() / 8); }

  // Holding only the first ones would save nothing, since they must be inflated to get to the rest.
  void offer(size_t content, TarWalk& walk, const TarWalk::Entry& entry) {
    const bool may_be_opened =
        (entry.link.empty() && is_searched_name(entry.name)) || HeldSideFiles::may_be_wanted(entry);
    if (has_given_up_ || !may_be_opened || !entry.offset) return;
    const uint64_t cost = std::min(entry.bytes, room()) + kOverhead;
    bytes_ += cost;
    all_bytes += cost;
    if (all_bytes > room()) return drop();
    members_.emplace(content, walk.read(entry));
  }

  std::optional<Source> find(size_t content) const {
    const auto found = members_.find(content);
    return found == members_.end() ? std::nullopt : std::optional(found->second);
  }

  void drop() {
    has_given_up_ = true;
    members_.clear();
    all_bytes -= std::exchange(bytes_, 0);
  }

 private:
  static constexpr uint64_t kOverhead = 256;
  static inline std::atomic<uint64_t> all_bytes = 0;

  std::map<size_t, Source> members_;
  uint64_t bytes_ = 0;
  bool has_given_up_ = false;
};

class TarFile final : public ListedArchive {
 public:
  TarFile(const Source& source, const std::string& path)
      : file_(source, path),
        is_compressed_(compression_of(source.peek(0, kCompressionMarkBytes)).has_value()) {
    // Meshes shrink to about a third, so with a larger file the room would only fill in vain.
    if (3 * source.size() > HeldMembers::room()) held_.drop();
    std::vector<Member> members;
    std::optional<Error> damage;
    try {
      TarWalk walk(decompressing(stream_of(source)));
      while (std::optional<TarWalk::Entry> entry = walk.next()) {
        check_limit(places_.size() + 1, limits::kArchiveMembers, "members of an archive");
        members.push_back({entry->name, entry->bytes, places_.size(), entry->link});
        places_.push_back({is_compressed_ ? std::nullopt : entry->offset, entry->bytes});
        if (is_compressed_) held_.offer(places_.size() - 1, walk, *entry);
      }
    } catch (const Error& error) {
      damage = error;
    }
    if (is_compressed_ && damage && damage->code() == ErrorCode::kCorrupt) doubt_ = damage;
    set_members(std::move(members), std::move(damage));
  }

  uint64_t stored_bytes() const override { return file_.bytes(); }

  void expect(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    if (const Member* member = find(name)) ++expected_[member->content];
  }

  void release(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    const Member* member = find(name);
    const auto entry = member == nullptr ? expected_.end() : expected_.find(member->content);
    if (entry == expected_.end() || --entry->second > 0) return;
    if (progress_ && progress_->meshes.erase(member->content) > 0) progress_->mesh_bytes -= member->bytes;
    expected_.erase(entry);
    if (!expected_.empty()) return;
    progress_.reset();
    held_.drop();
  }

 private:
  struct Place {
    std::optional<uint64_t> offset;  // In the file, if it can be read there.
    uint64_t bytes;
  };

  struct Cursor {
    std::unique_ptr<TarWalk> walk;
    size_t next = 0;
  };

  // What a run holds while it is at this archive. Side files have a cursor of their own, since they may all
  // lie far from their meshes.
  struct Progress {
    Cursor for_meshes;
    Cursor for_side_files;
    std::map<size_t, Source> meshes;
    uint64_t mesh_bytes = 0;
    HeldSideFiles side_files;
  };

  Source open_content(size_t content) override {
    if (doubt_) throw Error(*doubt_);
    if (const auto [offset, bytes] = places_[content]; offset) {
      const Source tar = file_.open();
      if (bytes > tar.size() - *offset) throw Error(ErrorCode::kTruncated, "the tar archive is truncated");
      return tar.part(*offset, bytes);
    }
    const std::scoped_lock lock(mutex_);
    if (auto held = held_.find(content)) return *held;
    if (!progress_) progress_.emplace();
    if (progress_->meshes.contains(content)) return progress_->meshes.at(content);
    if (auto held = progress_->side_files.find(std::to_string(content))) return *held;
    const bool is_mesh = expected_.contains(content);
    Cursor& cursor = is_mesh ? progress_->for_meshes : progress_->for_side_files;
    try {
      return walk_to(content, cursor, is_mesh);
    } catch (...) {
      cursor = {};
      throw;
    }
  }

  // Threads ask in nearly the archive's order, so the expected members on the way are kept for them.
  Source walk_to(size_t content, Cursor& cursor, bool keeps_meshes) {
    static const uint64_t max_mesh_bytes = memory_limit() / 8;
    if (!cursor.walk || cursor.next > content)
      cursor = {std::make_unique<TarWalk>(decompressing(stream_of(file_.open())))};
    while (true) {
      const size_t number = cursor.next++;
      const std::optional<TarWalk::Entry> entry = cursor.walk->next();
      if (!entry) throw changed_while_read();
      const bool is_kept_mesh = keeps_meshes && expected_.contains(number) &&
                                !progress_->meshes.contains(number) &&
                                progress_->mesh_bytes + entry->bytes <= max_mesh_bytes;
      const bool is_side_file = !expected_.contains(number) && HeldSideFiles::may_be_wanted(*entry);
      if (number != content && !is_kept_mesh && !is_side_file) continue;
      Source bytes = cursor.walk->read(*entry);
      if (is_side_file)
        progress_->side_files.add(std::to_string(number), bytes, HeldSideFiles::is_image(*entry));
      if (is_kept_mesh) {
        progress_->meshes.emplace(number, bytes);
        progress_->mesh_bytes += bytes.size();
      }
      if (number == content) return bytes;
    }
  }

  ArchiveFile file_;
  bool is_compressed_;
  std::optional<Error> doubt_;  // Damage to compressed data shows late, so it may lie in any member.
  std::vector<Place> places_;
  HeldMembers held_;
  std::mutex mutex_;
  std::map<size_t, size_t> expected_;  // How often, by content.
  std::optional<Progress> progress_;
};

}  // namespace

std::shared_ptr<ListedArchive> list_tar(const Source& source, const std::string& path) {
  return std::make_shared<TarFile>(source, path);
}

}  // namespace meshgauge
