#include "app/batch/side_file_search.h"

#include <mutex>

#include "app/backends/engine.h"
#include "io/dependencies.h"
#include "io/readers.h"
#include "io/side_files.h"
#include "io/text.h"
#include "io/write/original.h"

namespace meshgauge {
namespace {

void look_for_side_files(const Job& job, const LoadOptions& load, unsigned threads, Dependencies& found) {
  try {
    const Input input =
        open_input(job.path, load, {.named_folders = job.named_folders, .dependencies = &found});
    if (input.format == &kPlyFormat) {
      MeshInfo unused;
      SideFiles side_files(input, unused);
      for (const std::string& name : textures_of_ply(input)) side_files.note_texture(name);
    } else if (input.format->has_side_files) {
      Workers workers(threads);
      read_on_host(input, {.keep_attributes = false, .keep_colours = true}, workers);
    }
  } catch (const std::exception&) {
    return;  // Its own record will say what is wrong, and what was looked for until then is known.
  }
}

Error replaces_side_file(const std::string& output, const std::string& mesh) {
  return {ErrorCode::kUsage, "the output " + quote(output) + " is also " + role_of_side_file(mesh)};
}

}  // namespace

std::map<FileIdentity, std::string> find_side_files(std::span<const Job> jobs, const LoadOptions& load) {
  std::map<FileIdentity, std::string> meshes;
  std::mutex mutex;
  Workers().run(jobs.size(), [&](size_t number, unsigned /*worker*/) {
    const Job& job = jobs[number];
    // A pipe can be read only once, and the side files of an archive's member are members too.
    if (job.bytes == 0 || job.origin) return;
    Dependencies found;
    look_for_side_files(job, load, jobs.size() == 1 ? 0 : 1, found);
    found.files.erase(job.path);
    const std::scoped_lock lock(mutex);
    for (const auto& [path, stamp] : found.files) {
      const std::optional<FileIdentity> identity = stamp == 0 ? std::nullopt : identity_at(path);
      if (!identity) continue;
      std::string& mesh = meshes.try_emplace(*identity, job.path).first->second;
      mesh = std::min(mesh, job.path);  // So that the message is the same at any count of threads.
    }
  });
  return meshes;
}

void SideFileGuard::protect_from(const std::string& output) {
  const std::optional<FileIdentity> identity = identity_at(output);
  if (!identity) return;
  std::call_once(has_searched_, [this] { meshes_ = find_side_files(jobs_, load_); });
  if (const auto found = meshes_.find(*identity); found != meshes_.end())
    throw replaces_side_file(output, found->second);
}

void protect_side_files(const Input& mesh, const std::string& output) {
  const std::optional<FileIdentity> identity =
      mesh.dependencies->files.size() > 1 ? identity_at(output) : std::nullopt;
  for (const auto& [path, stamp] : mesh.dependencies->files) {
    if (identity && stamp != 0 && path != mesh.path && identity_at(path) == identity)
      throw replaces_side_file(output, mesh.path);
  }
}

std::string role_of_side_file(const std::string& mesh) { return "a file that " + quote(mesh) + " needs"; }

}  // namespace meshgauge
