#include "cli/outputs.h"

#include <algorithm>
#include <filesystem>

#include "io/other_formats.h"
#include "io/text.h"

namespace meshgauge::cli {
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
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool holds_records(const std::string& path) {
  const std::string head = Source::open_regular(path).peek(0, 16);
  return head.empty() || head.starts_with(R"({"schema")") || head.starts_with("schema,");
}

}  // namespace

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
  Output& output = outputs_.back();
  if (format_of_name(path) || (output.identity && other_format_of_name(path) != nullptr)) {
    throw output.refusal("has a 3D file's extension, but would hold no mesh");
  }
  const bool is_library = plain_name(path).ends_with(".mtl");
  if (output.identity && (is_library || plain_name(path).ends_with(".bin")) && !holds_records(path)) {
    output.side_file_of = is_library ? Format::kObj : Format::kGltf;
  }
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

void Outputs::protect_side_files_of(const std::string& mesh) const {
  for (const Output& output : outputs_) {
    if (output.side_file_of && output.side_file_of == format_of_name(mesh)) {
      throw output.refusal("may be a file that " + quote(mesh) + " needs; delete it or choose another name");
    }
  }
}

}  // namespace meshgauge::cli
