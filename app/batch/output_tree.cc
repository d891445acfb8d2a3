#include "app/batch/output_tree.h"

#include <algorithm>

#include "io/named_folders.h"
#include "io/text.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

fs::path whole(const std::string& path) {
  static const fs::path here = fs::current_path();
  const fs::path normal = (here / (path == "-" ? "stdin" : path)).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

fs::path common_start(const fs::path& one, const fs::path& other) {
  if (one.empty()) return other;
  fs::path start;
  std::for_each(one.begin(), std::ranges::mismatch(one, other).in1,
                [&](const fs::path& part) { start /= part; });
  return start;
}

}  // namespace

OutputTree::OutputTree(FoundFiles& found, const std::string& folder, ExtensionFor extension_for,
                       std::string_view index_file)
    : folder_(folder), extension_for_(std::move(extension_for)), index_file_(index_file) {
  const bool exists = identity_at(folder).has_value();
  if (exists) leave_out_earlier_outputs(found);
  for (const std::string& searched : found.folders) base_ = common_start(base_, whole(searched));
  for (const Job& job : found.jobs) {
    base_ = common_start(base_, job.piped_tar ? whole(job.path + '/') : whole(job.path).parent_path());
    if (const auto identity = exists ? identity_at(job.path) : std::nullopt)
      inputs_.emplace(*identity, job.path);
  }
  for (const auto& [path, archive] : found.archives) {
    if (const auto identity = identity_at(path)) inputs_.emplace(*identity, path);
  }
  // A folder that only links to the inputs' own may be taken for another one.
  std::error_code ignored;
  is_in_place_ = whole(folder) == base_ ||
                 (fs::equivalent(folder, base_, ignored) && !fs::is_symlink(whole(folder), ignored));
  plan(found.jobs);
}

void OutputTree::leave_out_earlier_outputs(FoundFiles& found) const {
  for (const std::string& searched : found.folders) {
    const fs::path way =
        fs::weakly_canonical(folder_).lexically_relative(fs::weakly_canonical(whole(searched)));
    if (way.empty() || way == "." || *way.begin() == "..") continue;
    const std::string start = searched + (way / "").string();
    std::erase_if(found.jobs, [&](const Job& job) { return job.path.starts_with(start); });
  }
}

// Inputs that differ only in their extensions keep those: part.obj.stl and part.ply.stl.
void OutputTree::plan(const std::vector<Job>& jobs) {
  std::map<std::string, std::set<fs::path>> rivals;
  for (const Job& job : jobs) {
    if (!job.fault && !job.piped_tar) rivals[mirrored(job.path, false)].insert(whole(job.path));
  }
  for (const Job& job : jobs) {
    if (job.fault || job.piped_tar) continue;
    const std::string usual = mirrored(job.path, false);
    const auto identity = inputs_.empty() ? std::nullopt : identity_at(usual);
    const bool is_an_input = identity && inputs_.contains(*identity);
    claim(job.path, rivals[usual].size() == 1 || is_an_input ? usual : mirrored(job.path, true).string());
  }
}

fs::path OutputTree::mirrored(const std::string& input, bool keeps_extension) const {
  fs::path path = folder_ / whole(input).lexically_relative(base_);
  if (!keeps_extension) path = without_extension(path);
  if (!index_file_.empty()) return path / index_file_;
  return path.concat(".").concat(extension_for_(input));
}

void OutputTree::claim(const std::string& input, const std::string& output) {
  outputs_.emplace(input, output);
  const auto identity = inputs_.empty() ? std::nullopt : identity_at(output);
  const auto found = identity ? inputs_.find(*identity) : inputs_.end();
  owners_.emplace(output, found == inputs_.end() ? input : found->second);
}

std::string OutputTree::output_of(const std::string& input) {
  const std::scoped_lock lock(mutex_);
  // The members of a piped tar come unannounced, so a rival can't be ruled out.
  if (!outputs_.contains(input)) claim(input, mirrored(input, true));
  check_owner(input, outputs_[input]);
  return outputs_[input];
}

void OutputTree::reserve(const std::string& input, const std::string& output) {
  const std::scoped_lock lock(mutex_);
  claim(input, output);
  check_owner(input, output);
}

void OutputTree::check_owner(const std::string& input, const std::string& output) {
  if (const std::string& owner = owners_[output]; owner != input) {
    const bool is_input = identity_at(owner) && identity_at(owner) == identity_at(output);
    throw Error(ErrorCode::kUnwritable, "its output would replace " +
                                            std::string(is_input ? "the input" : "that of") + " '" +
                                            printable(owner) + "'");
  }
  if (!is_in_place_ && !inputs_.empty() && identity_at(output) && identity_at(output) == identity_at(input)) {
    throw Error(ErrorCode::kUnwritable,
                "its output " + quote(output) + " is a link to the input itself, which it would replace");
  }
}

bool OutputTree::is_among_inputs(const std::string& output) const {
  return way_down(ResolvedPath::of(base_).real, ResolvedPath::of(output).real).has_value();
}

}  // namespace meshgauge
