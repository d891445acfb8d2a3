#include "io/gltf/document.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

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

Json parse_json(std::string_view text, bool has_lines) {
  // Names that aren't UTF-8 break the standard, but not the geometry.
  const std::string utf8 = as_utf8(without_padding(text));
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < utf8.size(); ++at) {
    if (in_string && utf8[at] == '\\') {
      ++at;
    } else if (utf8[at] == '"') {
      in_string = !in_string;
    } else if (!in_string && (utf8[at] == '[' || utf8[at] == '{')) {
      check_limit(std::max(++depth, 0), limits::kJsonDepth, "levels of JSON nesting");
    } else if (!in_string && (utf8[at] == ']' || utf8[at] == '}')) {
      depth = std::max(depth - 1, 0);
    }
  }
  try {
    return Json::parse(utf8);
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(utf8).substr(0, error.byte - 1);
    const std::string_view message = error.what();
    throw Error(
        ErrorCode::kSyntax,
        "the glTF's JSON is damaged or truncated: " + printable(message.substr(message.find(": ") + 2, 120)),
        has_lines ? Line(std::ranges::count(before, '\n') + 1) : std::nullopt);
  }
}

bool can_honour(std::string_view extension) {
  for (const std::string_view prefix :
       {"KHR_materials_", "ADOBE_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_",
        "MSFT_packing_", "KHR_lights_", "EXT_lights_", "KHR_techniques_", "KHR_xmp", "KHR_animation_"}) {
    if (extension.starts_with(prefix)) return true;  // These leave the geometry alone.
  }
  return extension == "KHR_draco_mesh_compression" || extension == "KHR_mesh_quantization" ||
         extension == "EXT_mesh_gpu_instancing" || extension == "KHR_node_visibility";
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

Document::Document(const Input& input)
    : folder_(input.folder()), file_(input.source.read_all()), content_bytes_(file_.size()) {
  const std::string_view json = split_container();
  root_ = parse_json(json, json.data() == file_.data());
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
  for (const Json& required : list("extensionsRequired")) {
    const auto name = required.get<std::string>();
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
                "GLB version " + std::to_string(word_at(rest, 4)) + " is not supported, only 2");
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

bool Document::uses(const char* extension_name) const {
  return std::ranges::any_of(std::array{"extensionsUsed", "extensionsRequired"}, [&](const char* name) {
    return std::find(list(name).begin(), list(name).end(), extension_name) != list(name).end();
  });
}

size_t Document::checked_index(const char* list_name, const Json& index) const {
  const Json& items = list(list_name);
  const uint64_t number = whole_number(index, (std::string("an index into ") + list_name).c_str());
  if (!items.is_array() || number >= items.size()) {
    throw Error(ErrorCode::kBadIndex,
                "index " + std::to_string(number) + " is out of range for the glTF's " + list_name);
  }
  return number;
}

HostBuffer<char> Document::load(std::string_view uri) const {
  if (uri.starts_with("data:")) {
    const size_t mark = uri.find(";base64,");
    if (mark == std::string_view::npos) throw invalid("an embedded buffer is not base64");
    return decode_base64(uri.substr(mark + 8));
  }
  namespace fs = std::filesystem;
  std::string name = without_percent_escapes(uri);
  std::ranges::replace(name, '\\', '/');
  const auto refusal = [&](const std::string& why) {
    return Error(ErrorCode::kUnreadable, "buffer " + quote(uri) + " was not read: " + why);
  };
  if (uri.find("://") != std::string_view::npos || name.find('\0') != std::string::npos) {
    throw refusal("it is not a local file");
  }
  // Links are resolved first, so that none leads out of the folder.
  std::error_code failure;
  const fs::path folder = fs::canonical(folder_, failure);
  const fs::path path = fs::weakly_canonical(folder / name, failure);
  if (failure) throw refusal(failure.message());
  if (std::ranges::mismatch(folder, path).in1 != folder.end()) {
    throw refusal("it lies outside the model's folder");
  }
  try {
    return Source::open_regular(path).read_all();
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

std::string_view Document::buffer(const Json& index) {
  const size_t number = checked_index("buffers", index);
  const Json& description = list("buffers")[number];
  std::string_view bytes = number == 0 ? binary_chunk_ : std::string_view();
  if (const Json& uri = member(description, "uri"); !uri.is_null()) {
    if (!buffers_.contains(number)) {
      content_bytes_ +=
          buffers_.emplace(number, load(uri.get_ref<const std::string&>())).first->second.size();
    }
    bytes = {buffers_[number].data(), buffers_[number].size()};
  }
  const uint64_t length = whole_member(description, "byteLength", bytes.size());
  if (length > bytes.size()) {
    throw Error(ErrorCode::kTruncated, "buffer " + std::to_string(number) + " is truncated: it claims " +
                                           std::to_string(length) + " bytes and holds " +
                                           std::to_string(bytes.size()));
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
