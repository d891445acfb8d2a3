#include "io/formats/gltf/repack.h"

#include "io/formats/gltf/document.h"
#include "io/formats/gltf/glb_builder.h"
#include "io/formats/gltf/primitive_rewriter.h"

namespace meshgauge {
namespace {

using gltf::member;

class Repacker {
 public:
  explicit Repacker(const Input& input) : document_(input, {.keep_colours = true}, unused_) {
    glb_.root = document_.root();
  }

  bool write(const PrimitiveEdits& edits, PieceWriter& out) {
    gltf::PrimitiveRewriter rewriter(document_, glb_);
    is_edited_ = !edits.empty();
    const std::set<size_t> uncopied = is_edited_ ? rewriter.apply(edits) : std::set<size_t>();
    // The first is the GLB's own. Any other stands in for data that meshopt has compressed.
    glb_.root["buffers"] = gltf::Json::array({gltf::Json::object()});
    for (size_t view = 0; view < document_.list("bufferViews").size(); ++view) {
      if (!uncopied.contains(view)) move_view(glb_.root["bufferViews"][view]);
    }
    bool lacks_any = false;
    for (size_t image = 0; image < document_.list("images").size(); ++image)
      lacks_any = !embed(image) || lacks_any;
    glb_.write(out);
    return lacks_any;
  }

 private:
  void move_view(gltf::Json& view) {
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
      if (gltf::extension(view, name).is_null()) continue;
      move_bytes(view["extensions"][name]);
      const auto [entry, is_new] = stand_ins_.try_emplace(view["buffer"], glb_.root["buffers"].size());
      if (is_new) {
        glb_.root["buffers"].push_back(
            {{"byteLength", member(document_.item("buffers", view["buffer"]), "byteLength")},
             {"extensions", {{name, {{"fallback", true}}}}}});
        gltf::Json& required = glb_.root["extensionsRequired"];
        if (std::ranges::count(required, name) == 0) required.push_back(name);
      }
      view["buffer"] = entry->second;
      return;
    }
    move_bytes(view);
  }

  void move_bytes(gltf::Json& place) {
    gltf::Buffer& buffer = document_.buffer(member(place, "buffer"));
    const uint64_t offset = gltf::whole_member(place, "byteOffset", 0);
    place["buffer"] = 0;
    // Most of the buffer is then of no more use.
    if (is_edited_) {
      place["byteOffset"] = glb_.add_bytes(
          buffer.bytes().substr(lesser(offset, buffer.size()), gltf::whole_member(place, "byteLength", 0)));
      return;
    }
    const auto [start, is_new] = starts_.try_emplace(&buffer);
    if (is_new) start->second = glb_.add_bytes(buffer.bytes());
    place["byteOffset"] = start->second + offset;
  }

  bool embed(size_t number) {
    if (!document_.list("images")[number].contains("uri")) return true;
    const std::shared_ptr<const Image> image = document_.image(number);
    if (image->bytes.empty()) return false;
    const auto [entry, is_new] = embedded_.try_emplace(image);
    if (is_new) entry->second = glb_.embed(*image);
    gltf::Json& description = glb_.root["images"][number];
    description.erase("uri");
    description.update(entry->second);
    return true;
  }

  MeshInfo unused_;
  gltf::Document document_;
  GlbBuilder glb_;
  bool is_edited_ = false;
  std::map<const gltf::Buffer*, uint64_t> starts_;
  std::map<gltf::Json, size_t> stand_ins_;
  std::map<std::shared_ptr<const Image>, gltf::Json> embedded_;
};

}  // namespace

bool repack_as_glb(const Input& input, const PrimitiveEdits& edits, PieceWriter& out) {
  try {
    return Repacker(input).write(edits, out);
  } catch (const gltf::Json::exception&) {
    throw gltf::invalid("a buffer, view or image is not described by an object");
  }
}

}  // namespace meshgauge
