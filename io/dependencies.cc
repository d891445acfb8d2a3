#include "io/dependencies.h"

#include <sys/stat.h>

#include <chrono>
#include <thread>

#include "core/geometry/hash.h"
#include "io/bytes/origin.h"

namespace meshgauge {
namespace {

using namespace std::chrono_literals;

std::chrono::nanoseconds since_epoch(const timespec& time) {
  // Unsigned, since a file's date may be any number.
  return std::chrono::nanoseconds(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

// The time of the last change of status can't be set back, as `cp -p` and `rsync` set the other one.
uint64_t stamp_of(const struct stat& status) {
  const uint64_t times =
      hash_in_order(since_epoch(status.st_mtim).count(), since_epoch(status.st_ctim).count(), 0);
  return hash_in_order(times, status.st_size, status.st_ino) | 1;
}

bool is_regular_file(const std::string& path, struct stat& status) {
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

// How long a further write could still get the same time.
std::chrono::nanoseconds rest_of_tick(const struct stat& status) {
  const std::chrono::nanoseconds tick = status.st_ctim.tv_nsec == 0 ? 2s : 20ms;
  const auto age = std::chrono::system_clock::now().time_since_epoch() - since_epoch(status.st_ctim);
  // A file server's clock may be far ahead, and then this one can't tell.
  return age < -tick || age > tick ? 0ns : tick - age;
}

}  // namespace

uint64_t stamp_of_file(const std::string& path) {
  struct stat status{};
  return is_regular_file(path, status) ? stamp_of(status) : 0;
}

uint64_t checksum_of_member(const Origin& mesh, const std::string& member) {
  constexpr size_t kStep = size_t{1} << 20;
  if (member != mesh.member && !mesh.archive->holds(member)) return 0;
  const Source content = member == mesh.member ? mesh.open().whole() : mesh.archive->open(member);
  uint64_t checksum = 0;
  for (uint64_t offset = 0; offset < content.size(); offset += kStep)
    checksum = checksum_of(content.peek(offset, kStep), checksum);
  return checksum | 1;
}

void Dependencies::note_file(const std::string& path) {
  if (files.contains(path)) return;
  struct stat status{};
  const bool exists = is_regular_file(path, status);
  files[path] = exists ? stamp_of(status) : 0;
  // The file is read only after the wait, so a write that left the stamp as it was comes before that.
  if (exists && needs_exact_stamps) std::this_thread::sleep_for(rest_of_tick(status));
}

void Dependencies::note_input(const std::string& path, const Origin* origin) {
  if (path != "-") note_file(path);
  if (path != "-" && files[path] != 0) {
    // Such as /dev/stdin, whose stamp would say nothing of where reading starts.
    are_complete = are_complete && (origin == nullptr || !origin->opened);
  } else if (const std::optional<PathInFile> within = split_at_file(path)) {
    note_file(within->file);
  } else if (origin != nullptr && origin->archive) {
    members[origin->member] = 0;
    note_member(*origin, origin->member);
  } else {
    are_complete = false;
  }
}

void Dependencies::note_member(const Origin& mesh, const std::string& member) {
  if (members.empty()) return;  // The stamp of the archive covers it.
  try {
    members[member] = checksum_of_member(mesh, member);
  } catch (const Error&) {
    are_complete = false;
  }
}

}  // namespace meshgauge
