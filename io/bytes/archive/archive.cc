#include "io/bytes/archive/archive.h"

#include <climits>
#include <filesystem>

#include "io/bytes/archive/tar.h"
#include "io/bytes/archive/zip.h"
#include "io/bytes/compression.h"
#include "io/bytes/encoding.h"
#include "io/format.h"
#include "io/formats/three_mf/package.h"
#include "io/text.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

class ZipArchive final : public ListedArchive {
 public:
  ZipArchive(const Source& source, const std::string& path, std::vector<ZipEntry> entries)
      : file_(source, path), entries_(std::move(entries)) {
    std::vector<Member> members;
    for (size_t number = 0; number < entries_.size(); ++number) {
      const ZipEntry& entry = entries_[number];
      Member member{member_name(entry.name), entry.bytes, number};
      if (member.name.empty() || member.name.ends_with('/')) continue;
      if (!entry.stored_name.empty()) note_spelling(member_name(entry.stored_name), member.name);
      if (entry.is_link && entry.bytes <= PATH_MAX && !entry.is_encrypted) {
        member.link = link_target(member.name, open_zip_entry(source, entry)->peek(PATH_MAX));
      }
      members.push_back(std::move(member));
    }
    set_members(std::move(members));
  }

  uint64_t stored_bytes() const override { return file_.bytes(); }

 private:
  Source open_content(size_t content) override {
    const ZipEntry& entry = entries_[content];
    const std::shared_ptr<Stream> stream = open_zip_entry(file_.open(), entry);
    check_stream_size(entry.bytes);
    return stream->hold_rest();
  }

  ArchiveFile file_;
  std::vector<ZipEntry> entries_;
};

}  // namespace

void ListedArchive::set_members(std::vector<Member> members, std::optional<Error> damage) {
  std::map<std::string, size_t> last_of_name;
  for (size_t number = 0; number < members.size(); ++number) last_of_name[members[number].name] = number;
  for (size_t number = 0; number < members.size(); ++number) {
    if (last_of_name[members[number].name] == number) members_.push_back(std::move(members[number]));
  }
  for (const Member& member : members_) by_name_.emplace(member.name, &member);
  damage_ = std::move(damage);
}

void ListedArchive::note_spelling(const std::string& stored, const std::string& name) {
  const fs::path from(stored);
  const fs::path to(name);
  for (auto part = from.begin(), same = to.begin(); part != from.end() && same != to.end(); ++part, ++same) {
    if (*part != *same) spellings_.emplace(*part, *same);
  }
}

std::string ListedArchive::respelled(std::string_view name) const {
  fs::path path;
  for (const fs::path& part : fs::path(name)) {
    const auto found = is_utf8(part.native()) ? spellings_.end() : spellings_.find(part);
    path /= found == spellings_.end() ? part.native() : found->second;
  }
  return path;
}

const ListedArchive::Member* ListedArchive::find(std::string_view name) const {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks; ++links) {
    auto found = by_name_.find(name);
    if (found == by_name_.end() && !spellings_.empty()) found = by_name_.find(respelled(name));
    if (found == by_name_.end()) break;
    if (found->second->link.empty()) return found->second;
    name = found->second->link;
  }
  return nullptr;
}

Source ListedArchive::open(const std::string& name) {
  if (const Member* member = find(name)) return open_content(member->content);
  if (by_name_.contains(name)) throw Error(ErrorCode::kUnreadable, "it is a link to no file in the archive");
  throw damage_.value_or(no_such_member());
}

ArchiveFile::ArchiveFile(const Source& source, const std::string& path)
    : path_(path), bytes_(source.size()), version_(source.version()) {
  if (path == "-" || !version_) kept_ = source;
}

Source ArchiveFile::open() const {
  if (kept_) return *kept_;
  Source source = Source::open_regular(path_);
  if (source.version() != version_) throw changed_while_read();
  return source;
}

std::string member_name(std::string_view stored) {
  std::string name(stored);
  // In Shift-JIS and its like, a backslash may be the second half of a letter.
  const bool is_utf8 = as_utf8(stored) == stored;
  for (size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '\\' && (is_utf8 || at == 0 || (name[at - 1] & 0x80) == 0)) name[at] = '/';
  }
  return ("/" / fs::path(name)).lexically_normal().relative_path();
}

std::string link_target(const std::string& name, std::string_view target) {
  // One that leads out of the archive keeps what shows that, and so names no member.
  return (fs::path(name).parent_path() / target).lexically_normal();
}

bool has_archive_extension(std::string_view path) {
  return has_extension(plain_name(path), ".zip .tar .tgz .txz .tbz .tbz2 .tzst .zae .kmz ");
}

Error no_such_member() { return {ErrorCode::kUnreadable, "the archive holds no such file"}; }

Error archive_without_meshes() {
  return {ErrorCode::kNotAMesh, "the archive holds no file with the extension of a mesh"};
}

std::shared_ptr<ListedArchive> list_archive(const Source& source, const std::string& path) {
  if (starts_like_zip(source.peek(0, 4))) {
    std::vector<ZipEntry> entries = read_zip_directory(source);
    if (three_mf::is_package(entries)) return nullptr;
    return std::make_shared<ZipArchive>(source, path, std::move(entries));
  }
  return holds_tar(*stream_of(source)) ? list_tar(source, path) : nullptr;
}

}  // namespace meshgauge
