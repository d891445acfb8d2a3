#include "app/batch/outputs.h"

#include <algorithm>
#include <filesystem>

#include "app/batch/side_file_search.h"
#include "io/other_formats.h"
#include "io/text.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

std::optional<FileIdentity> regular_file_at(const std::string& path, int for_dash) {
  struct stat status{};
  const bool exists = (path == "-" ? fstat(for_dash, &status) : stat(path.c_str(), &status)) == 0;
  return exists && S_ISREG(status.st_mode) ? std::optional(identity_of(status)) : std::nullopt;
}

// Where a file that doesn't exist yet would be created. Empty if something is there.
std::string place_of_new(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || fs::exists(path, ignored)) return "";
  constexpr int kMaxLinks = 40;
  fs::path place = fs::absolute(path, ignored);
  for (int links = 0; links < kMaxLinks && fs::is_symlink(place, ignored); ++links) {
    place = place.parent_path() / fs::read_symlink(place, ignored);
  }
  return fs::weakly_canonical(place, ignored);
}

}  // namespace

std::optional<FileIdentity> identity_at(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(identity_of(status)) : std::nullopt;
}

bool holds_results(const std::string& path) {
  static constexpr auto kStarts = std::to_array<std::string_view>(
      {R"({"schema")", "schema,", "<?xml", "ok  ", "update  ", "FAILED  ", "ERROR  "});
  const std::string head = Source::open_regular(path).peek(0, 256);
  const std::string_view line = std::string_view(head).substr(0, head.find('\n'));
  return head.empty() || line.ends_with("  file") ||
         std::ranges::any_of(kStarts, [&](std::string_view start) { return line.starts_with(start); });
}

Error Outputs::Output::refusal(const std::string& why) const {
  return {ErrorCode::kUsage,
          (path == "-" ? "standard output" : "the " + role + " " + quote(path)) + " " + why};
}

void Outputs::add(const std::string& role, const std::string& path) {
  Output output{role, path, regular_file_at(path, STDOUT_FILENO), place_of_new(path)};
  for (const Output& other : outputs_) {
    const bool is_same = output.identity ? output.identity == other.identity
                                         : !output.place.empty() && output.place == other.place;
    if (is_same && (path != "-" || other.path != "-")) {
      throw output.refusal(other.path == "-" ? "is also standard output" : "is also the " + other.role);
    }
  }
  outputs_.push_back(std::move(output));
}

void Outputs::add_results(const std::string& role, const std::string& path) {
  add(role, path);
  const Output& output = outputs_.back();
  if (format_of_name(path) != nullptr || (output.identity && other_format_of_name(path) != nullptr)) {
    throw output.refusal("has a 3D file's extension, but would hold no mesh");
  }
  replaces_foreign_file_ = replaces_foreign_file_ || (path != "-" && output.identity && !holds_results(path));
}

void Outputs::add_picture(const std::string& role, const std::string& path) {
  add(role, path);
  replaces_foreign_file_ = replaces_foreign_file_ || outputs_.back().identity.has_value();
}

bool Outputs::includes(FileIdentity file) const {
  return std::ranges::count(outputs_, std::optional(file), &Output::identity) > 0;
}

const Outputs::Output* Outputs::output_at(const std::string& input) const {
  const std::optional<FileIdentity> identity = regular_file_at(input, STDIN_FILENO);
  const std::string place = identity ? "" : place_of_new(input);
  const auto found = std::ranges::find_if(outputs_, [&](const Output& output) {
    return identity ? output.identity == identity : !place.empty() && output.place == place;
  });
  return found == outputs_.end() ? nullptr : &*found;
}

bool Outputs::replaces(const std::string& path) const { return output_at(path) != nullptr; }

void Outputs::protect(const std::string& path, const std::string& role) const {
  if (const Output* output = output_at(path)) throw output->refusal("is also " + role);
}

void Outputs::protect_side_files_of(std::span<const Job> jobs, const LoadOptions& load) const {
  if (!replaces_foreign_file_) return;
  const std::map<FileIdentity, std::string> meshes = find_side_files(jobs, load);
  for (const Output& output : outputs_) {
    if (const auto found = output.identity ? meshes.find(*output.identity) : meshes.end();
        found != meshes.end())
      throw output.refusal("is also " + role_of_side_file(found->second));
  }
}

}  // namespace meshgauge
