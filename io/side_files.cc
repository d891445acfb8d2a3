#include "io/side_files.h"

#include <algorithm>

#include "io/archive/archive.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

fs::path with_slashes(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '\\', '/');
  return text;
}

fs::path folder_of(const std::string& path) {
  return path.find('/') == std::string::npos ? "./" : path.substr(0, path.rfind('/') + 1);
}

std::string normal(const fs::path& path) { return path.lexically_normal(); }

// A folder as it is written, and where it really is.
std::array<fs::path, 2> spellings_of(const fs::path& folder) {
  std::error_code ignored;
  return {fs::absolute(folder, ignored).lexically_normal(),
          fs::weakly_canonical(fs::absolute(folder, ignored), ignored)};
}

}  // namespace

Error not_a_local_file() { return {ErrorCode::kUnreadable, "it is not a local file"}; }

std::optional<fs::path> way_down(const fs::path& folder, const fs::path& path) {
  fs::path way = path.lexically_relative(folder);
  if (way.empty() || *way.begin() == "..") return std::nullopt;
  return way;
}

SideFiles::SideFiles(const Input& mesh, std::vector<std::string>& opened)
    : archive_(mesh.archive.get()),
      folder_(folder_of(mesh.archive ? mesh.member : mesh.path)),
      asset_root_(mesh.asset_root),
      opened_(opened) {}

// The path is judged as it is written, since a cache or a build system keeps its files as links into a store.
std::string SideFiles::locate_data(std::string_view name) const {
  if (name.find('\0') != std::string_view::npos) throw not_a_local_file();
  const fs::path named = with_slashes(name).lexically_normal();
  if (archive_ != nullptr) {
    if (way_down(".", normal(folder_ / named))) return normal(folder_ / named);
    throw Error(ErrorCode::kUnreadable, "it lies outside the archive");
  }
  if (named.is_relative() && way_down(".", named)) return folder_ / named;
  for (const fs::path& folder : spellings_of(folder_)) {
    const fs::path path = (folder / named).lexically_normal();
    const auto holds_it = [&](const fs::path& root) { return way_down(root, path).has_value(); };
    if (holds_it(folder) || (asset_root_ && std::ranges::any_of(spellings_of(*asset_root_), holds_it))) {
      return path;
    }
  }
  throw Error(ErrorCode::kUnreadable,
              asset_root_ ? "it lies outside the model's folder and the --asset-root"
                          : "it lies outside the model's folder; --asset-root DIR allows that");
}

std::string SideFiles::locate_appearance(std::string_view name) const {
  const fs::path named = folder_ / with_slashes(name);
  return exists(named) ? named : folder_ / named.filename();
}

bool SideFiles::exists(const std::string& path) const {
  if (archive_ != nullptr) return archive_->holds(normal(path));
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string SideFiles::identity_of(const std::string& path) const {
  if (archive_ != nullptr) return normal(path);
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

Source SideFiles::open(const std::string& path) {
  if (archive_ != nullptr) return archive_->open(normal(path));
  Source source = Source::open_regular(path);
  opened_.push_back(path);
  return source;
}

}  // namespace meshgauge
