#include "io/formats/gltf/motion.h"

#include "core/geometry/hash.h"
#include "io/bytes/checksum.h"
#include "io/formats/gltf/accessor.h"

namespace meshgauge::gltf {
namespace {

class MotionSummer {
 public:
  explicit MotionSummer(Document& document) : document_(document) {}

  uint64_t of_channel(const Json& animation, const Json& channel) {
    const Json& target = member(channel, "target");
    const Json& sampler =
        member(animation, "samplers").at(whole_number(member(channel, "sampler"), "sampler"));
    const std::string words = name_or(animation, "") + '\n' + name_of(member(target, "node")) +
                              member(target, "path").dump() + sampler.value("interpolation", "LINEAR");
    return hash_in_order(checksum_of(words), of_accessor(member(sampler, "input")),
                         of_accessor(member(sampler, "output")));
  }

  std::string name_of(const Json& node) const {
    return node.is_null() ? "" : name_or(document_.item("nodes", node), "");
  }

 private:
  uint64_t of_accessor(const Json& index) {
    static const std::map<Json, size_t> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}};
    const auto [entry, is_new] = by_accessor_.try_emplace(index);
    const auto width = widths.find(member(document_.item("accessors", index), "type"));
    if (is_new && width != widths.end()) {
      for (const double value : read_accessor(document_, index, width->second))
        entry->second = mix(entry->second + bits_as<uint64_t>(without_negative_zero(value)) + 1);
    }
    return entry->second;
  }

  Document& document_;
  std::map<Json, uint64_t> by_accessor_;
};

}  // namespace

uint64_t checksum_of_motion(Document& document) {
  MotionSummer summer(document);
  uint64_t sum = 0;
  try {
    for (const Json& skin : document.list("skins")) {
      for (const Json& joint : member(skin, "joints")) sum += mix(checksum_of(summer.name_of(joint)));
    }
    for (const Json& animation : document.list("animations")) {
      for (const Json& channel : member(animation, "channels")) sum += summer.of_channel(animation, channel);
    }
  } catch (const Error&) {
    return sum + 1;  // The geometry doesn't need them, so damage here only makes it differ.
  } catch (const Json::exception&) {
    return sum + 1;
  }
  return sum;
}

}  // namespace meshgauge::gltf
