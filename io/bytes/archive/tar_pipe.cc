#include "io/bytes/archive/tar_pipe.h"

#include "core/limits.h"

namespace meshgauge {
namespace {

// Enough to keep many cores busy, and little enough that the first records come soon.
constexpr uint64_t kBytesAtOnce = uint64_t{32} << 20;

uint64_t cost_of(const TarPipe::Member& member) {
  constexpr uint64_t kOverhead = 4096;
  return kOverhead + (member.content ? member.content->size() : 0);
}

}  // namespace

std::vector<TarPipe::Member> TarPipe::take_next_members() {
  const std::scoped_lock lock(mutex_);
  side_bytes_ = 0;
  while (!has_ended_ && (waiting_.empty() || waiting_bytes_ + side_bytes_ < kBytesAtOnce)) advance();
  std::vector<Member> members;
  for (uint64_t bytes = 0; bytes < kBytesAtOnce && !waiting_.empty(); waiting_.pop_front()) {
    bytes += cost_of(waiting_.front());
    waiting_bytes_ -= cost_of(waiting_.front());
    members.push_back(std::move(waiting_.front()));
  }
  return members;
}

Source TarPipe::open(const std::string& name) {
  if (std::optional<Source> content = find(name)) return *content;
  throw Error(ErrorCode::kUnreadable,
              "it is missing, or not within the 128 MiB that are held of a piped archive");
}

std::optional<Source> TarPipe::find(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  while (!side_files_.find(name) && !has_ended_ && waiting_bytes_ + side_bytes_ < limits::kHeldTarBytes)
    advance();
  return side_files_.find(name);
}

void TarPipe::advance() {
  try {
    const std::optional<TarWalk::Entry> entry = walk_.next();
    has_ended_ = !entry;
    if (entry) take(*entry);
  } catch (...) {
    has_ended_ = true;
    end_with(current_error());
  }
}

// Damage to compressed data shows late, so it may lie in any member.
void TarPipe::end_with(Error fault) {
  if (fault.code() == ErrorCode::kCorrupt) {
    for (Member& member : waiting_) member = {member.name, std::nullopt, fault};
    fault = Error(fault.code(), std::string(fault.what()) + "; its earlier records may be wrong too");
  }
  waiting_.push_back({.fault = fault});
  waiting_bytes_ = 0;
  for (const Member& member : waiting_) waiting_bytes_ += cost_of(member);
}

void TarPipe::take(const TarWalk::Entry& entry) {
  const bool is_chosen = chooses_(entry.name);
  const bool is_side_file = HeldSideFiles::may_be_wanted(entry);
  Member member{entry.name};
  if (!entry.link.empty()) {
    member.content = side_files_.find(entry.link);
    if (member.content) side_files_.add(entry.name, *member.content, HeldSideFiles::is_image(entry));
    member.fault = Error(ErrorCode::kUnreadable,
                         "it is a link, which a piped archive can't follow; name the archive as a file");
  } else if (is_chosen || is_side_file) {
    try {
      member.content = walk_.read(entry);
    } catch (...) {
      member.fault = current_error();
      // The walk can go on past a member that is only too large.
      if (member.fault->code() != ErrorCode::kLimit && member.fault->code() != ErrorCode::kOutOfMemory) throw;
    }
  }
  if (is_side_file && member.content) {
    side_files_.add(entry.name, *member.content, HeldSideFiles::is_image(entry));
    // Less, so that the search for a buffer gets past them, but not so far that it loses them all.
    side_bytes_ += cost_of(member) / (HeldSideFiles::is_image(entry) ? 8 : 1);
  }
  if (is_chosen) waiting_bytes_ += cost_of(waiting_.emplace_back(std::move(member)));
}

}  // namespace meshgauge
