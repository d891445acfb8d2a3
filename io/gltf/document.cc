#include "io/gltf/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/limits.h"
#include "io/scalar.h"
#include "io/text.h"

namespace meshgauge::gltf {
namespace {

constexpr size_t kContainerHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;

uint64_t word_at(std::string_view bytes, size_t offset) {
  return static_cast<uint64_t>(load_scalar(&bytes[offset], Scalar::kUint32));
}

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
       "KHR_node_visibility", "KHR_mesh_primitive_restart", "CESIUM_RTC"});
  return std::ranges::count(kRead, extension) > 0 || leaves_geometry_alone(extension);
}

// A .gltf is all JSON, so one that is over the limit needn't be read.
HostBuffer<char> read_file(const Source& source) {
  if (source.peek(0, 4) != "glTF") check_limit(source.size(), limits::kJsonBytes, "bytes of JSON");
  return source.read_all();
}

std::string without_percent_escapes(std::string_view uri) {
  std::string text;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(&uri[at + 1], &uri[at] + 3, byte, 16).ptr == &uri[at] + 3;
    text += escaped ? static_cast<char>(byte) : uri[at];
    if (escaped) at += 2;
  }
  return text;
}

HostBuffer<char> decode_base64(std::string_view text) {
  std::array<int, 256> values{};
  values.fill(-1);
  int next = 0;
  for (const char digit :
       std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
    values[static_cast<uint8_t>(digit)] = next++;
  }
  HostBuffer<char> bytes;
  uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    if (is_space(digit)) continue;
    const int value = values[static_cast<uint8_t>(digit)];
    if (value < 0) throw invalid("an embedded buffer is not base64");
    bits = bits << 6 | static_cast<uint32_t>(value);
    bit_count += 6;
    if (bit_count >= 8) bytes.push_back(static_cast<char>(bits >> (bit_count -= 8)));
  }
  bytes.reserve(bytes.size() + kTextPadding);
  return bytes;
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

Document::Document(const Input& input, MeshInfo& info)
    : side_files_(input, info.side_files),
      warnings_(info.warnings),
      file_(read_file(input.source)),
      content_bytes_(file_.size()) {
  const std::string_view json = split_container();
  root_ = parse_json(json, json.data() == file_.data(), warnings_);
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

// Returns the JSON text.
std::string_view Document::split_container() {
  std::string_view rest(file_.data(), file_.size());
  if (!rest.starts_with("glTF")) return rest;
  const Error truncated(ErrorCode::kTruncated,
                        "the GLB is truncated: its header claims more bytes than the file holds");
  if (rest.size() < kContainerHeaderBytes + kChunkHeaderBytes) throw Error(truncated);
  if (word_at(rest, 4) != 2) {
    throw Error(ErrorCode::kUnsupported,
                fmt::format("GLB version {} is not supported, only 2", word_at(rest, 4)));
  }
  const uint64_t length = word_at(rest, 8);
  if (length > rest.size()) throw Error(truncated);
  std::string_view json;
  for (size_t offset = kContainerHeaderBytes; offset + kChunkHeaderBytes <= length;) {
    const uint64_t size = word_at(rest, offset);
    const std::string_view type = rest.substr(offset + 4, 4);
    offset += kChunkHeaderBytes;
    if (size > rest.size() - offset) throw Error(truncated);
    if (type == "JSON" && json.empty()) json = rest.substr(offset, size);
    if (type.starts_with("BIN") && binary_chunk_.empty()) binary_chunk_ = rest.substr(offset, size);
    offset += size;
  }
  if (json.empty()) throw invalid("the GLB has no JSON chunk");
  return json;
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

std::string_view Document::load(std::string_view uri) {
  const auto keep = [this](HostBuffer<char> bytes) {
    content_bytes_ += bytes.size();
    const HostBuffer<char>& kept = loaded_.emplace_back(std::move(bytes));
    return std::string_view(kept.data(), kept.size());
  };
  if (uri.starts_with("data:")) {
    const size_t mark = uri.find(";base64,");
    if (mark == std::string_view::npos) throw invalid("an embedded buffer is not base64");
    return keep(decode_base64(uri.substr(mark + 8)));
  }
  try {
    if (uri.find("://") != std::string_view::npos) throw not_a_local_file();
    const std::string path = side_files_.locate_data(without_percent_escapes(uri));
    if (!files_.contains(path)) files_.emplace(path, keep(side_files_.open(path).read_all()));
    return files_[path];
  } catch (const Error& error) {
    throw Error(ErrorCode::kUnreadable, "buffer " + quote(uri) + " was not read: " + error.what());
  }
}

std::string_view Document::buffer(const Json& index) {
  const size_t number = checked_index("buffers", index);
  const Json& description = list("buffers")[number];
  std::string_view bytes = number == 0 ? binary_chunk_ : std::string_view();
  if (const Json& uri = member(description, "uri"); !uri.is_null()) {
    if (!buffers_.contains(number)) buffers_.emplace(number, load(uri.get_ref<const std::string&>()));
    bytes = buffers_[number];
  }
  const uint64_t length = whole_member(description, "byteLength", bytes.size());
  if (length > bytes.size()) {
    throw Error(ErrorCode::kTruncated, fmt::format("buffer {} is truncated: it claims {} bytes and holds {}",
                                                   number, length, bytes.size()));
  }
  return bytes.substr(0, length);
}

BufferView Document::view(const Json& index) {
  const Json& description = item("bufferViews", index);
  const std::string_view bytes = buffer(member(description, "buffer"));
  const uint64_t offset = whole_member(description, "byteOffset", 0);
  const uint64_t length = whole_number(member(description, "byteLength"), "byteLength");
  if (offset + length > bytes.size()) {
    throw invalid("bufferView " + index.dump() + " reaches past the end of its buffer");
  }
  return {bytes.substr(offset, length), whole_member(description, "byteStride", 0)};
}

}  // namespace meshgauge::gltf
