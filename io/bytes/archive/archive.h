// zip and tar archives, as folders of files. Nothing is unpacked to disk.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/bytes/stream.h"

namespace meshgauge {

// Any number of threads may use one at once. Names are as member_name() gives them.
class Archive {
 public:
  virtual ~Archive() = default;

  virtual bool holds(const std::string& name) = 0;
  virtual Source open(const std::string& name) = 0;

  // Of the whole archive. That of a pipe isn't known.
  virtual uint64_t stored_bytes() const { return UINT64_MAX; }

  // A run announces the members that it will open, and says when it is done with each. A compressed tar can
  // then be inflated once for all of them.
  virtual void expect(const std::string& /*name*/) {}
  virtual void release(const std::string& /*name*/) {}
};

// One whose members are all known beforehand.
class ListedArchive : public Archive {
 public:
  struct Member {
    std::string name;
    uint64_t bytes = 0;
    size_t content = 0;  // Says where its bytes lie, in the archive's own numbering.
    std::string link;    // The member that it stands for instead, if it is a link.
  };

  // In the archive's order. Of several with one name only the last is listed, as unpacking would leave it.
  const std::vector<Member>& members() const { return members_; }

  // What ended the list early, if anything did.
  const std::optional<Error>& damage() const { return damage_; }

  // Null if there is none. Links are followed.
  const Member* find(std::string_view name) const;

  bool holds(const std::string& name) final { return find(name) != nullptr; }
  Source open(const std::string& name) final;

 protected:
  void set_members(std::vector<Member> members, std::optional<Error> damage = {});
  virtual Source open_content(size_t content) = 0;

  // A mesh may name its side files in the code page that the archive stores their names in.
  void note_spelling(const std::string& stored, const std::string& name);

 private:
  std::string respelled(std::string_view name) const;

  std::map<std::string, std::string> spellings_;  // Of single files and folders, by their stored bytes.
  std::vector<Member> members_;
  std::map<std::string_view, const Member*> by_name_;
  std::optional<Error> damage_;
};

// A run may list more archives than it could keep open, so one at a path is opened again for each use.
class ArchiveFile {
 public:
  ArchiveFile(const Source& source, const std::string& path);

  Source open() const;
  uint64_t bytes() const { return bytes_; }

 private:
  std::string path_;
  uint64_t bytes_;
  std::optional<Source::Version> version_;
  std::optional<Source> kept_;  // If there is no path to open it by.
};

// With slashes, and with nothing in front that leads out of the archive.
std::string member_name(std::string_view stored);

// The member that the symbolic link `name` leads to.
std::string link_target(const std::string& name, std::string_view target);

bool has_archive_extension(std::string_view path);

Error no_such_member();
Error archive_without_meshes();

// Null if the file is no archive. `path` is "-" unless the file can be opened by it.
std::shared_ptr<ListedArchive> list_archive(const Source& source, const std::string& path);

}  // namespace meshgauge
