// Which side files a run's meshes name, so that no output replaces one. Only reading a mesh tells that.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "app/batch/job.h"
#include "app/batch/outputs.h"

namespace meshgauge {

// Textures count too, and so do files that lie where they wouldn't be read. Each has the path of a mesh that
// names it.
std::map<FileIdentity, std::string> find_side_files(std::span<const Job> jobs, const LoadOptions& load);

// For outputs that are known only job by job. It reads the meshes when it is first asked, and any thread may
// ask.
class SideFileGuard {
 public:
  SideFileGuard(std::vector<Job> jobs, const LoadOptions& load) : jobs_(std::move(jobs)), load_(load) {}

  // Throws a usage error if the output exists, and is a side file.
  void protect_from(const std::string& output);

 private:
  std::vector<Job> jobs_;
  const LoadOptions& load_;
  std::once_flag has_searched_;
  std::map<FileIdentity, std::string> meshes_;
};

// The same for the side files that reading one mesh has come across, which costs no search.
void protect_side_files(const Input& mesh, const std::string& output);

// How a refusal goes on from "is also".
std::string role_of_side_file(const std::string& mesh);

}  // namespace meshgauge
