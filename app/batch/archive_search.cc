#include "app/batch/archive_search.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "app/batch/piped_tar.h"
#include "io/bytes/archive/zip.h"

namespace meshgauge {
namespace {

// Opening a FIFO waits for its writer, who may be waiting for an earlier one to be read. A shell's own pipes
// each have a writer to themselves.
bool may_open_early(const std::string& path) {
  if (path == "-") return isatty(STDIN_FILENO) == 0;
  return path.starts_with("/dev/") || path.starts_with("/proc/") || has_archive_extension(path);
}

std::string key_of(const std::string& path) { return std::filesystem::absolute(path).lexically_normal(); }

Job member_job(const std::shared_ptr<ListedArchive>& archive, const std::string& member, std::string path) {
  const ListedArchive::Member* found = archive->find(member);
  return {.path = std::move(path),
          .bytes = found == nullptr ? 0 : found->bytes,
          .origin = std::make_shared<Origin>(Origin{archive, member})};
}

}  // namespace

std::shared_ptr<ListedArchive> ArchiveSearch::listed(const std::string& path) {
  const std::string key = key_of(path);
  if (found_.archives.contains(key)) return found_.archives[key];
  std::shared_ptr<ListedArchive> archive = list_archive(Source::open_regular(path), path);
  if (archive) found_.archives[key] = archive;
  return archive;
}

void ArchiveSearch::add_fault(const std::string& path, const Error& fault) {
  found_.has_mesh = true;
  if (selection_.is_in_shard(path)) found_.jobs.push_back(Job::failed(path, fault));
}

void ArchiveSearch::add_members(const std::shared_ptr<ListedArchive>& archive, const std::string& path,
                                const std::string& folder, bool was_in_folder) {
  if (!was_in_folder) found_.folders.push_back(path + '/' + folder);
  bool has_any = false;
  for (const ListedArchive::Member& member : archive->members()) {
    if (!member.name.starts_with(folder)) continue;
    const std::string whole = path + '/' + member.name;
    const bool is_chosen = selection_.matches_member(path, member.name);
    has_any = has_any || is_chosen || is_searched_name(whole);
    found_.has_mesh = found_.has_mesh || is_chosen;
    if (!selection_.is_in_shard(whole)) continue;
    if (is_chosen) {
      found_.jobs.push_back(member_job(archive, member.name, whole));
    } else if (const OtherFormat* other = other_format_of_name(whole);
               other != nullptr && selection_.includes.empty() && selection_.matches(whole, false)) {
      found_.pass_over(whole, *other, strict_);
    }
  }
  if (const std::optional<Error>& damage = archive->damage()) {
    add_fault(path, *damage);
  } else if (!has_any && !was_in_folder) {
    add_fault(path, archive_without_meshes());
  }
}

bool ArchiveSearch::add_whole(const std::string& path, bool was_in_folder) {
  if (selection_.excludes_folder(path)) return has_archive_extension(path);
  std::shared_ptr<ListedArchive> archive;
  try {
    archive = listed(path);
  } catch (const Error& error) {
    if (has_archive_extension(path)) add_fault(path, error);
    return has_archive_extension(path);
  }
  if (archive) add_members(archive, path, "", was_in_folder);
  return archive != nullptr;
}

bool ArchiveSearch::add_within(const PathInFile& within, Job& job) {
  std::shared_ptr<ListedArchive> archive;
  try {
    archive = listed(within.file);
  } catch (const Error& error) {
    job = Job::failed(job.path, error);
  }
  if (!archive) return false;
  const std::string folder =
      within.rest.empty() || within.rest.ends_with('/') ? within.rest : within.rest + '/';
  const auto lies_in_it = [&](const ListedArchive::Member& member) {
    return member.name.starts_with(folder);
  };
  if (archive->holds(within.rest) || std::ranges::none_of(archive->members(), lies_in_it)) {
    job = member_job(archive, within.rest, job.path);
    return false;
  }
  add_members(archive, within.file, folder, false);
  return true;
}

bool ArchiveSearch::add_piped(Job& job) {
  if (!may_open_early(job.path)) return false;
  try {
    OpenedFile file = OpenedFile::at(job.path);
    if (file.pipe && holds_tar(*file.pipe)) {
      found_.has_mesh = true;
      found_.jobs.push_back(
          {.path = job.path, .piped_tar = std::make_shared<PipedTar>(job.path, file.pipe, selection_)});
      return true;
    }
    // A zip's directory is at its end.
    if (file.pipe && starts_like_zip(file.pipe->peek(4))) file = {file.whole()};
    job.origin = std::make_shared<Origin>(Origin{.opened = file});
    const std::shared_ptr<ListedArchive> archive = file.source ? list_archive(*file.source, "-") : nullptr;
    if (archive) add_members(found_.archives[key_of(job.path)] = archive, job.path, "", false);
    return archive != nullptr;
  } catch (...) {
    job = Job::failed(job.path, current_error());
    return false;
  }
}

}  // namespace meshgauge
