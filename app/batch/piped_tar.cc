#include "app/batch/piped_tar.h"

#include "io/bytes/compression.h"
#include "io/format.h"

namespace meshgauge {

PipedTar::PipedTar(std::string path, std::shared_ptr<Stream> pipe, const FileSelection& selection)
    : path_(std::move(path)),
      selection_(selection),
      tar_(std::make_shared<TarPipe>(decompressing(std::move(pipe)),
                                     [this](const std::string& member) { return chooses(member); })) {}

bool PipedTar::chooses(const std::string& member) {
  const std::string path = path_ + '/' + member;
  const bool matches = selection_.matches_member(path_, member);
  if (matches || is_searched_name(member)) has_told_of_itself_ = true;
  awaited_.erase(path);
  return matches && selection_.is_in_shard(path);
}

void PipedTar::await(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    if (path.starts_with(path_ + '/') && selection_.is_in_shard(path) &&
        selection_.matches_member(path_, path.substr(path_.size() + 1)))
      awaited_.insert(path);
  }
}

std::vector<Job> PipedTar::next_jobs() {
  std::vector<Job> jobs;
  for (TarPipe::Member& member : tar_->take_next_members()) {
    has_told_of_itself_ = true;
    const std::string path = member.name.empty() ? path_ : path_ + '/' + member.name;
    if (member.content) {
      jobs.push_back({path, member.content->size(),
                      std::make_shared<Origin>(Origin{tar_, member.name, OpenedFile{member.content}})});
    } else if (member.fault) {
      jobs.push_back(Job::failed(path, *member.fault));
      if (member.name.empty()) awaited_.clear();
    }
  }
  if (!has_told_of_itself_.exchange(true)) jobs.push_back(Job::failed(path_, archive_without_meshes()));
  return jobs;
}

}  // namespace meshgauge
