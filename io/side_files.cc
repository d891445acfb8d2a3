#include "io/side_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "io/bytes/origin.h"
#include "io/dependencies.h"
#include "io/text.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestName = 4096;
constexpr size_t kMaxLastParts = 8;
constexpr std::string_view kPackageScheme = "package://";

fs::path folder_of(const std::string& path) {
  return path.find('/') == std::string::npos ? "./" : path.substr(0, path.rfind('/') + 1);
}

// Such as C:/Users/a.png, or package://arm/meshes/a.png.
bool has_drive_or_scheme(std::string_view name) {
  const size_t colon = name.find(':');
  return colon != std::string_view::npos && name.find('/') == colon + 1;
}

bool lies_below(const fs::path& folder, const fs::path& path) { return way_down(folder, path).has_value(); }

// A cache or a build system keeps its files as links into one folder. git-annex and DVC spread theirs over
// many.
fs::path store_of(const fs::path& real_file) {
  for (fs::path folder = real_file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.native().ends_with("/annex/objects") || folder.native().ends_with("/.dvc/cache"))
      return folder;
  }
  return real_file.parent_path();
}

// Whether each step is a plain file or folder, or isn't there. That is so for nearly all side files.
bool leads_down_without_links(fs::path path, const fs::path& way) {
  std::error_code ignored;
  if (std::ranges::find(way, "..") != way.end()) return false;
  for (const fs::path& step : way) {
    const fs::file_type type = fs::symlink_status(path /= step, ignored).type();
    if (type == fs::file_type::symlink) return false;
    if (type == fs::file_type::not_found) break;
  }
  return true;
}

}  // namespace

std::string describe_outside(const Input& mesh, std::string_view kind, std::string_view name) {
  return fmt::format("{} {} was not read: it lies outside {}", kind, quote(name),
                     mesh.archive ? "the archive; unpack that, and give --asset-root DIR"
                                  : "the model's folder; --asset-root DIR allows a folder that holds it");
}

std::string_view package_in(std::string_view name) {
  if (!name.starts_with(kPackageScheme)) return {};
  name.remove_prefix(std::min(name.find_first_not_of('/', kPackageScheme.size()), name.size()));
  return name.substr(0, name.find_first_of("/\\"));
}

SideFiles::SideFiles(const Input& mesh, MeshInfo& info)
    : mesh_(mesh), info_(info), folder_(folder_of(mesh.archive ? mesh.member : mesh.path)) {}

std::optional<std::string> SideFiles::locate_data(std::string_view name) {
  return locate(name, folder_, false);
}

std::optional<std::string> SideFiles::locate_appearance(std::string_view name, const std::string& named_in) {
  return locate(name, named_in.empty() ? folder_ : folder_of(named_in), true);
}

std::optional<std::string> SideFiles::locate_in_package(std::string_view name,
                                                        const std::map<std::string, std::string>& packages,
                                                        bool is_only_package) {
  const std::string package(package_in(name));
  if (package.empty() || name.size() > kLongestName || name.find('\0') != std::string_view::npos)
    return locate_data(name);
  std::string rest(name.substr(name.find(package, kPackageScheme.size())));
  std::ranges::replace(rest, '\\', '/');
  rest.erase(0, rest.find_first_not_of('/', package.size()));
  const auto given = packages.find(package);
  const std::optional<Path> folder = given != packages.end() ? given->second : find_package(package);
  if (!folder) {
    const Path whole = (Path(package) / rest).lexically_normal();
    if (const std::optional<Path> workspace = find_folder_with(whole)) return admit(*workspace, whole);
    // Packages have files of the same names, so the last parts alone could be another's.
    const std::optional<std::string> path = locate_data(name);
    return is_only_package || (path && ("/" + *path).ends_with("/" + whole.string())) ? path : std::nullopt;
  }
  const ResolvedPath place = ResolvedPath::of(*folder);
  if (!mesh_.archive &&
      std::ranges::none_of(roots(), [&](const Root& root) { return root.place.written == place.written; }))
    roots_.push_back({place});
  std::optional<std::string> path = admit(*folder, Path(rest).lexically_normal());
  if (given != packages.end() || (path && exists(*path))) return path;
  const std::optional<std::string> elsewhere = locate_data(name);
  return elsewhere ? elsewhere : path;
}

std::vector<fs::path> SideFiles::enclosing_folders() const {
  std::vector<Path> folders;
  const Path start = mesh_.archive ? folder_.parent_path() : ResolvedPath::of(folder_).written;
  for (Path folder = start; folder.has_relative_path(); folder = folder.parent_path())
    folders.push_back(folder);
  return folders;
}

std::optional<fs::path> SideFiles::find_package(const std::string& name) const {
  for (const Path& folder : enclosing_folders()) {
    if (folder.filename() == name) return folder;
  }
  return std::nullopt;
}

// A workspace has its packages side by side.
std::optional<fs::path> SideFiles::find_folder_with(const Path& way) {
  if (way.is_absolute() || way.empty() || *way.begin() == "..") return std::nullopt;
  for (const Path& folder : enclosing_folders()) {
    if (exists((folder.parent_path() / way).string())) return folder.parent_path();
  }
  return std::nullopt;
}

void SideFiles::note_texture(std::string_view name, const std::string& named_in) {
  if (name.empty()) return;
  if (!locate_appearance(name, named_in)) info_.outside_textures.emplace(name);
}

std::optional<std::string> SideFiles::locate(std::string_view name, const Path& base, bool is_appearance) {
  if (name.size() > kLongestName || name.find('\0') != std::string_view::npos) return std::nullopt;
  std::string text(name);
  std::ranges::replace(text, '\\', '/');
  if (text.starts_with("file://")) text.erase(0, std::string_view("file://").size());
  const bool is_from_elsewhere = text.starts_with('/') || has_drive_or_scheme(text);
  const Path named = Path(text).lexically_normal();
  std::optional<std::string> path = has_drive_or_scheme(text) ? std::nullopt : admit(base, named);
  if ((path && exists(*path)) || (!is_from_elsewhere && !is_appearance)) return path;
  const std::optional<std::string> found = find_by_last_parts(named, base, is_from_elsewhere);
  return found ? found : path;
}

// The longest match wins. A relative name isn't looked for in a whole collection, where another model's file
// may have it too.
std::optional<std::string> SideFiles::find_by_last_parts(const Path& named, const Path& base,
                                                         bool looks_in_all_roots) {
  std::vector<Path> endings;
  for (const Path& part : std::views::reverse(std::vector<Path>(named.begin(), named.end()))) {
    if (part == ".." || part.has_root_directory() || endings.size() == kMaxLastParts) break;
    endings.push_back(endings.empty() ? part : part / endings.back());
  }
  std::vector<Path> folders{base};
  if (base != folder_) folders.push_back(folder_);
  if (looks_in_all_roots && mesh_.archive) folders.emplace_back("./");
  if (looks_in_all_roots && !mesh_.archive) {
    for (const Root& root : roots() | std::views::drop(1)) folders.push_back(root.place.written);
  }
  for (const Path& ending : std::views::reverse(endings)) {
    for (const Path& folder : folders) {
      if (auto path = admit(folder, ending); path && exists(*path)) return path;
    }
  }
  return std::nullopt;
}

std::optional<std::string> SideFiles::admit(const Path& base, const Path& named) {
  if (mesh_.archive) {
    const Path member = (base / named).lexically_normal();
    return member.is_relative() && lies_below(".", member) ? std::optional(member.string()) : std::nullopt;
  }
  std::string path = base / named;
  // It is noted even if it lies outside, since no output may replace it.
  if (mesh_.dependencies != nullptr) mesh_.dependencies->note_file(path);
  if (base == folder_ && named.is_relative() && leads_down_without_links(base, named)) return path;

  // The system takes ".." from where a linked folder really is, but people mean it as it is written.
  const ResolvedPath place = ResolvedPath::of(path);
  for (const Path& spelling : {place.written, Path(path)}) {
    const Path real = ResolvedPath::of(spelling).real;
    const auto is_link_into_store = [&] {
      std::error_code ignored;
      return spelling == place.written && fs::is_symlink(mesh_.path, ignored) &&
             lies_below(store_of(ResolvedPath::of(mesh_.path).real), real) &&
             is_below_a_root(spelling, &ResolvedPath::written);
    };
    if (!is_below_a_root(real, &ResolvedPath::real) && !is_link_into_store()) continue;
    if (real == place.real) return path;
    if (exists(spelling)) return spelling;
  }
  return std::nullopt;
}

bool SideFiles::is_below_a_root(const Path& path, Path ResolvedPath::* spelling) {
  std::vector<Root> candidates = roots();
  if (mesh_.named_folders) {
    for (const std::string& name : mesh_.named_folders->enclosing(path))
      candidates.push_back({ResolvedPath::of(name), name});
  }
  const auto found = std::ranges::find_if(
      candidates, [&](const Root& root) { return lies_below(root.place.*spelling, path); });
  if (found == candidates.end()) return false;
  if (found->name) info_.needed_folder = found->name;
  return true;
}

const std::vector<SideFiles::Root>& SideFiles::roots() {
  if (!roots_.empty()) return roots_;
  const ResolvedPath own = ResolvedPath::of(folder_);
  roots_.push_back({own});
  for (Path folder = own.written; folder.has_relative_path(); folder = folder.parent_path()) {
    if (!exists(folder / "package.xml")) continue;
    roots_.push_back({ResolvedPath::of(folder)});
    break;
  }
  if (mesh_.asset_root) roots_.push_back({ResolvedPath::of(*mesh_.asset_root)});
  for (const std::string& root : mesh_.further_roots) roots_.push_back({ResolvedPath::of(root)});
  if (mesh_.dependencies != nullptr) mesh_.dependencies->on_named_folders = true;
  if (mesh_.named_folders) {
    for (const std::string& name : mesh_.named_folders->enclosing(own.written))
      roots_.push_back({ResolvedPath::of(name), name});
  }
  return roots_;
}

bool SideFiles::exists(const std::string& path) {
  if (mesh_.archive) {
    if (mesh_.dependencies != nullptr) mesh_.dependencies->note_member({mesh_.archive}, path);
    return mesh_.archive->holds(path);
  }
  if (mesh_.dependencies != nullptr) mesh_.dependencies->note_file(path);
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string SideFiles::identity_of(const std::string& path) const {
  std::error_code ignored;
  return mesh_.archive ? path : fs::canonical(path, ignored).string();
}

Source SideFiles::open(const std::string& path) {
  Source source = open_image(path);
  if (!mesh_.archive) info_.side_files.push_back(path);
  return source;
}

Input SideFiles::open_mesh(const std::string& path) {
  Input input{.path = mesh_.archive ? mesh_.path.substr(0, mesh_.path.rfind(mesh_.member)) + path : path,
              .named_folders = mesh_.named_folders,
              .dependencies = mesh_.dependencies,
              .archive = mesh_.archive,
              .member = mesh_.archive ? path : ""};
  if (!mesh_.archive) {
    for (const Root& root : roots()) input.further_roots.push_back(root.place.written);
  }
  identify({open(path)}, nullptr, nullptr, input);
  return input;
}

Source SideFiles::open_image(const std::string& path) {
  return mesh_.archive ? mesh_.archive->open(path) : Source::open_regular(path);
}

}  // namespace meshgauge
