// A glTF file's JSON and its buffers.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "io/gltf/json_text.h"
#include "io/side_files.h"

namespace meshgauge::gltf {

Error invalid(const std::string& what);

// A member that may be missing, in which case it is null, and so an empty range.
const Json& member(const Json& object, const char* name);
const Json& extension(const Json& object, const char* name);

uint64_t whole_number(const Json& value, const char* what);
uint64_t whole_member(const Json& object, const char* name, uint64_t otherwise);

// As many as `otherwise` has.
std::vector<double> numbers_of(const Json& object, const char* name, std::vector<double> otherwise);

std::string name_or(const Json& item, const std::string& otherwise);

struct BufferView {
  std::string_view bytes;  // Followed by at least a word that may be read.
  size_t stride = 0;
};

class Document {
 public:
  // Refuses versions and required extensions that aren't supported.
  Document(const Input& input, MeshInfo& info);

  Warnings& warnings() const { return warnings_; }

  const Json& list(const char* name) const { return member(root_, name); }
  size_t checked_index(const char* list_name, const Json& index) const;
  const Json& item(const char* list_name, const Json& index) const {
    return list(list_name)[checked_index(list_name, index)];
  }

  bool uses(const char* extension_name) const { return extensions_.contains(extension_name); }

  // Loads the buffer when it is first needed.
  BufferView view(const Json& index);

  // No accessor that the file really holds has more elements than this.
  uint64_t largest_plausible_count() const { return content_bytes_; }

 private:
  std::string_view split_container();
  std::string_view buffer(const Json& index);
  std::string_view load(std::string_view uri);

  SideFiles side_files_;
  Warnings& warnings_;
  HostBuffer<char> file_;
  std::string_view binary_chunk_;
  Json root_;
  std::set<std::string> extensions_;
  std::vector<HostBuffer<char>> loaded_;
  std::map<uint64_t, std::string_view> buffers_;
  std::map<std::string, std::string_view> files_;  // Many buffers may name one.
  uint64_t content_bytes_;
};

}  // namespace meshgauge::gltf
