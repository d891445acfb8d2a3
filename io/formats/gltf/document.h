// A glTF file's JSON and its buffers.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "io/formats/gltf/json_text.h"
#include "io/images/image_library.h"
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

// Its bytes are loaded when they are first needed.
class Buffer {
 public:
  explicit Buffer(Source source) : size_(source.size()), source_(std::move(source)) {}
  explicit Buffer(HostBuffer<char> padded) : size_(padded.size()), loaded_(std::move(padded)) {}

  uint64_t size() const { return size_; }

  // Nothing once it is loaded.
  const std::optional<Source>& source() const { return source_; }

  // Followed by at least a word that may be read.
  std::string_view bytes();

 private:
  uint64_t size_;
  std::optional<Source> source_;
  HostBuffer<char> loaded_;
};

struct BufferView {
  Buffer* buffer = nullptr;
  uint64_t offset = 0;
  uint64_t size = 0;
  size_t stride = 0;

  std::string_view bytes() const { return buffer->bytes().substr(offset, size); }
};

class Document {
 public:
  // Refuses versions and required extensions that aren't supported.
  Document(const Input& input, const ReadOptions& options, MeshInfo& info);

  Warnings& warnings() const { return warnings_; }

  const Json& list(const char* name) const { return member(root_, name); }
  size_t checked_index(const char* list_name, const Json& index) const;
  const Json& item(const char* list_name, const Json& index) const {
    return list(list_name)[checked_index(list_name, index)];
  }

  bool uses(const char* extension_name) const { return extensions_.contains(extension_name); }

  const Json& root() const { return root_; }

  Buffer& buffer(const Json& index);
  BufferView view(const Json& index);
  std::shared_ptr<const Image> image(const Json& index);

  // As SideFiles::note_texture() does.
  void note_images();

  // No accessor that the file really holds has more elements than this.
  uint64_t largest_plausible_count() const { return content_bytes_ + decoded_bytes_; }

 private:
  Buffer& open(std::string_view uri);
  Buffer& keep(Source source);
  BufferView stored_view(const Json& description, const Json& index);
  Buffer& decoded(const Json& compression, const Json& index);

  SideFiles side_files_;
  ImageLibrary images_;
  Warnings& warnings_;
  Json root_;
  std::set<std::string> extensions_;
  std::deque<Buffer> kept_;                 // The first is the GLB's own.
  std::map<const Json*, Buffer*> buffers_;  // By the description of a buffer, or of a view's compression.
  std::map<std::string, Buffer*> files_;    // Many buffers may name one.
  uint64_t decoded_bytes_ = 0;
  uint64_t content_bytes_;
};

}  // namespace meshgauge::gltf
