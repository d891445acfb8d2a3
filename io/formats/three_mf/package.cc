#include "io/formats/three_mf/package.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "io/bytes/archive/archive.h"
#include "io/text.h"
#include "io/xml/tree.h"

namespace meshgauge::three_mf {
namespace {

constexpr std::string_view kRelationships = "_rels/.rels";
constexpr std::string_view kUsualModel = "3d/3dmodel.model";

// What macOS adds to a zip.
bool is_litter(std::string_view key) { return key.starts_with("__macosx/") || key.ends_with(".ds_store"); }

// Someone who unpacks a 3MF and zips it again often takes its folder along. This is that folder, with its
// slash, if it holds every file. Otherwise it is empty.
std::string enclosing_folder(std::span<const ZipEntry> entries) {
  std::optional<std::string> folder;
  for (const ZipEntry& entry : entries) {
    const std::string name = lower_case(entry.name);
    if (!name.ends_with(".rels") && !name.ends_with(".model")) continue;
    const std::string key = "/" + part_key(name);
    for (const std::string_view mark : {kRelationships, kUsualModel}) {
      if (!key.ends_with("/" + std::string(mark)) || is_litter(std::string_view(key).substr(1))) continue;
      const size_t length = key.size() - mark.size() - 1;
      if (!folder || length < folder->size()) folder = key.substr(1, length);
    }
  }
  const auto is_outside = [&](const ZipEntry& entry) {
    const std::string key = part_key(entry.name);
    return entry.bytes > 0 && !key.starts_with(*folder) && !is_litter(key);
  };
  return !folder || folder->empty() || std::ranges::any_of(entries, is_outside) ? "" : *folder;
}

}  // namespace

bool is_package(std::span<const ZipEntry> entries) {
  bool has_relationships = false;
  bool has_model = false;
  for (const ZipEntry& entry : entries) {
    const std::string name = lower_case(entry.name);
    has_model = has_model || name.ends_with(".model");
    has_relationships = has_relationships || (name.ends_with(".rels") && part_key(name) == kRelationships) ||
                        name == kUsualModel;
  }
  return has_model && (has_relationships || !enclosing_folder(entries).empty());
}

std::string part_key(std::string_view name) { return lower_case(member_name(without_percent_escapes(name))); }

Package::Package(const Source& zip, unsigned threads) : zip_(zip), threads_(threads) {
  if (!starts_like_zip(zip.peek(0, 4))) {
    throw Error(ErrorCode::kNotAMesh, "the file is no zip archive, as a 3MF must be");
  }
  const std::vector<ZipEntry> entries = read_zip_directory(zip);
  const std::string folder = enclosing_folder(entries);
  for (const ZipEntry& entry : entries) {
    const std::string key = part_key(entry.name);
    if (key.starts_with(folder) && !is_litter(key))
      entries_.insert_or_assign(key.substr(folder.size()), entry);
  }
}

std::string Package::root_model() const {
  if (holds(kRelationships)) {
    xml::Tree tree;
    read(kRelationships, tree);
    for (const xml::Element& relationship : tree.root().all("Relationship")) {
      if (relationship["Type"].ends_with("/3dmodel")) return std::string(relationship["Target"]);
    }
  }
  if (holds(kUsualModel)) return std::string(kUsualModel);
  throw Error(ErrorCode::kNotAMesh, "the zip archive is no 3MF: its _rels/.rels names no model");
}

bool Package::holds_more_than_models() const {
  return std::ranges::any_of(entries_, [](const auto& entry) {
    const std::string& name = entry.first;
    return entry.second.bytes > 0 && !name.ends_with(".model") && !name.ends_with(".rels") &&
           name != "[content_types].xml" && !name.starts_with("3d/texture");
  });
}

Source Package::open(std::string_view part) const {
  const auto found = entries_.find(part_key(part));
  if (found == entries_.end()) throw Error(ErrorCode::kCorrupt, "the 3MF lacks that part");
  check_limit(found->second.bytes, limits::kImageBytes, "bytes");
  HostBuffer<char> bytes(found->second.bytes);
  bytes.resize(open_zip_entry(zip_, found->second)->read(bytes));
  return Source(std::move(bytes));
}

void Package::read(std::string_view part, xml::Reader& reader) const {
  const auto found = entries_.find(part_key(part));
  if (found == entries_.end()) throw Error(ErrorCode::kCorrupt, "the 3MF lacks its part " + quote(part));
  try {
    constexpr uint64_t kWorthAThread = uint64_t{4} << 20;
    const std::shared_ptr<Stream> text = open_zip_entry(zip_, found->second);
    reader.read(*(threads_ > 1 && found->second.bytes > kWorthAThread ? reading_ahead(text) : text));
  } catch (const Error& error) {
    if (!error.line()) throw;
    throw Error(error.code(),
                fmt::format("{} (line {} of {})", error.what(), *error.line(), quote(found->second.name)));
  }
}

}  // namespace meshgauge::three_mf
