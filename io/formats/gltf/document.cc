#include "io/formats/gltf/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "io/bytes/base64.h"
#include "io/bytes/compression.h"
#include "io/formats/gltf/compressed_view.h"
#include "io/formats/gltf/container.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::gltf {
namespace {

// An extension's name is its vendor, then its topic.
bool leaves_geometry_alone(std::string_view extension) {
  static constexpr auto kTopics = std::to_array<std::string_view>({"material_",
                                                                   "materials_",
                                                                   "texture_",
                                                                   "packing_",
                                                                   "lights_",
                                                                   "technique_",
                                                                   "techniques_",
                                                                   "xmp_",
                                                                   "animation_",
                                                                   "audio_",
                                                                   "physics_",
                                                                   "collision_shapes_",
                                                                   "implicit_shapes_",
                                                                   "interactivity_",
                                                                   "node_selectability_",
                                                                   "node_hoverability_",
                                                                   "structural_metadata_",
                                                                   "mesh_features_",
                                                                   "instance_features_",
                                                                   "primitive_outline_"});
  const std::string topic = std::string(extension.substr(extension.find('_') + 1)) + '_';
  return extension == "KHR_blend" ||
         std::ranges::any_of(kTopics, [&](std::string_view each) { return topic.starts_with(each); });
}

bool can_honour(std::string_view extension) {
  static constexpr auto kRead = std::to_array<std::string_view>(
      {"KHR_draco_mesh_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
       "KHR_node_visibility", "KHR_mesh_primitive_restart", "CESIUM_RTC", "EXT_meshopt_compression",
       "KHR_meshopt_compression"});
  return std::ranges::count(kRead, extension) > 0 || leaves_geometry_alone(extension);
}

Source data_of(std::string_view uri) {
  const size_t mark = uri.find(";base64,");
  auto bytes = mark == std::string_view::npos ? std::nullopt : decode_base64(uri.substr(mark + 8));
  if (!bytes) throw invalid("an embedded buffer is not base64");
  return Source(std::move(*bytes));
}

}  // namespace

Error invalid(const std::string& what) { return {ErrorCode::kCorrupt, "the glTF is invalid: " + what}; }

const Json& member(const Json& object, const char* name) {
  static const Json missing;
  const auto found = object.find(name);
  return found == object.end() ? missing : *found;
}

const Json& extension(const Json& object, const char* name) {
  return member(member(object, "extensions"), name);
}

uint64_t whole_number(const Json& value, const char* what) {
  // The standard lets integers be written as 1.0.
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > 0x1p53 || number != floor(number)) {
    throw invalid(std::string(what) + " is missing or not a whole number");
  }
  return static_cast<uint64_t>(number);
}

uint64_t whole_member(const Json& object, const char* name, uint64_t otherwise) {
  return member(object, name).is_null() ? otherwise : whole_number(member(object, name), name);
}

std::vector<double> numbers_of(const Json& object, const char* name, std::vector<double> otherwise) {
  if (!object.contains(name)) return otherwise;
  auto values = object[name].get<std::vector<double>>();
  if (values.size() != otherwise.size()) throw invalid("a " + quote(name) + " has the wrong length");
  return values;
}

std::string name_or(const Json& item, const std::string& otherwise) {
  const Json& name = member(item, "name");
  return name.is_string() && !name.get_ref<const std::string&>().empty() ? name.get<std::string>()
                                                                         : otherwise;
}

std::string_view Buffer::bytes() {
  if (source_) loaded_ = source_->read_all();
  source_.reset();
  return {loaded_.data(), loaded_.size()};
}

Document::Document(const Input& input, const ReadOptions& options, MeshInfo& info)
    : side_files_(input, info),
      images_(input, options, info),
      warnings_(info.warnings),
      content_bytes_(input.source.size()) {
  const Container container = split_container(input.source);
  check_limit(container.json.size(), limits::kJsonBytes, "bytes of JSON");
  const HostBuffer<char> json = container.json.read_all();
  root_ = parse_json({json.data(), json.size()}, !container.is_binary, warnings_);
  kept_.emplace_back(container.binary);
  const Json& version = member(list("asset"), "version");
  if (version.is_null()) {
    throw Error(ErrorCode::kNotAMesh, "the file is JSON, but not glTF 2.0: it has no asset.version");
  }
  const std::string version_text = version.is_string() ? version.get<std::string>() : version.dump();
  if (!version_text.starts_with('2')) {
    throw Error(ErrorCode::kUnsupported, "glTF version " + quote(version_text) + " is not supported, only 2");
  }
  if (const Json& least = member(list("asset"), "minVersion");
      least.is_string() && least.get<std::string>().substr(0, 3) > "2.0") {
    throw Error(ErrorCode::kUnsupported,
                "the file needs glTF " + quote(least.get<std::string>()) + ", and only 2.0 is supported");
  }
  for (const Json& used : list("extensionsUsed")) {
    if (used.is_string()) extensions_.insert(used.get<std::string>());
  }
  for (const Json& required : list("extensionsRequired")) {
    const std::string& name = *extensions_.insert(required.get<std::string>()).first;
    if (!can_honour(name)) {
      throw Error(ErrorCode::kUnsupported,
                  "the required glTF extension " + quote(name) + " is not supported");
    }
  }
}

size_t Document::checked_index(const char* list_name, const Json& index) const {
  const Json& items = list(list_name);
  const uint64_t number = whole_number(index, (std::string("an index into ") + list_name).c_str());
  if (!items.is_array() || number >= items.size()) {
    throw Error(ErrorCode::kBadIndex,
                fmt::format("index {} is out of range for the glTF's {}", number, list_name));
  }
  return number;
}

Buffer& Document::keep(Source source) {
  content_bytes_ += source.size();
  Buffer& kept = kept_.emplace_back(std::move(source));
  // There may be more files than can be open at once.
  if (list("buffers").size() > 1) kept.bytes();
  return kept;
}

Buffer& Document::open(std::string_view uri) {
  if (uri.starts_with("data:")) return keep(data_of(uri));
  const std::optional<std::string> located = side_files_.locate_data(without_percent_escapes(uri));
  if (!located) throw Error(ErrorCode::kUnreadable, describe_outside(side_files_.mesh(), "buffer", uri));
  const std::string& path = *located;
  try {
    if (!files_.contains(path)) files_.emplace(path, &keep(side_files_.open(path)));
    return *files_[path];
  } catch (const Error& error) {
    throw Error(ErrorCode::kUnreadable, "buffer " + quote(uri) + " was not read: " + error.what());
  }
}

void Document::note_images() {
  for (const Json& image : list("images")) {
    const Json& uri = member(image, "uri");
    if (uri.is_string() && !uri.get_ref<const std::string&>().starts_with("data:"))
      side_files_.note_texture(without_percent_escapes(uri.get_ref<const std::string&>()));
  }
}

std::shared_ptr<const Image> Document::image(const Json& index) {
  const Json& description = item("images", index);
  const std::string name = "image " + index.dump();
  if (const Json& uri = member(description, "uri"); uri.is_string()) {
    const auto& text = uri.get_ref<const std::string&>();
    if (!text.starts_with("data:")) return images_.named(without_percent_escapes(text));
    return images_.embedded(name, [&] { return data_of(text); });
  }
  return images_.embedded(name, [&] {
    const BufferView stored = view(member(description, "bufferView"));
    if (const auto& source = stored.buffer->source()) return source->part(stored.offset, stored.size);
    return Source(HostBuffer<char>(std::span(stored.bytes())));
  });
}

Buffer& Document::buffer(const Json& index) {
  const Json& description = item("buffers", index);
  if (buffers_.contains(&description)) return *buffers_[&description];
  const size_t number = checked_index("buffers", index);
  Buffer* found = &kept_.front();
  if (const Json& uri = member(description, "uri"); !uri.is_null()) {
    found = &open(uri.get_ref<const std::string&>());
  } else if (number != 0) {
    found = &kept_.emplace_back(HostBuffer<char>());
  }
  if (const uint64_t length = whole_member(description, "byteLength", 0); length > found->size()) {
    throw Error(ErrorCode::kTruncated, fmt::format("buffer {} is truncated: it claims {} bytes and holds {}",
                                                   number, length, found->size()));
  }
  return *(buffers_[&description] = found);
}

BufferView Document::stored_view(const Json& description, const Json& index) {
  const Json& buffer_index = member(description, "buffer");
  const BufferView view{&buffer(buffer_index), whole_member(description, "byteOffset", 0),
                        whole_number(member(description, "byteLength"), "byteLength"),
                        whole_member(description, "byteStride", 0)};
  if (view.offset + view.size >
      whole_member(item("buffers", buffer_index), "byteLength", view.buffer->size())) {
    throw invalid("bufferView " + index.dump() + " reaches past the end of its buffer");
  }
  return view;
}

Buffer& Document::decoded(const Json& compression, const Json& index) {
  if (buffers_.contains(&compression)) return *buffers_[&compression];
  const BufferView packed = stored_view(compression, index);
  decoded_bytes_ += decoded_size(compression);
  check_expansion(content_bytes_, decoded_bytes_, "the meshopt data");
  return *(buffers_[&compression] = &kept_.emplace_back(decode_view(compression, packed.bytes())));
}

BufferView Document::view(const Json& index) {
  const Json& description = item("bufferViews", index);
  const Json& compression = meshopt_of(description);
  if (compression.is_null()) return stored_view(description, index);
  Buffer& bytes = decoded(compression, index);
  return {&bytes, 0, bytes.size(), whole_member(description, "byteStride", 0)};
}

}  // namespace meshgauge::gltf
