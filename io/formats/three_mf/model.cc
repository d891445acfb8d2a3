#include "io/formats/three_mf/model.h"

#include <fmt/format.h>

#include <charconv>
#include <ranges>

#include "io/faults.h"
#include "io/formats/three_mf/plain_lists.h"
#include "io/head.h"
#include "io/hex_colour.h"
#include "io/scene/scene.h"
#include "io/text.h"
#include "io/xml/number_list.h"
#include "mesh/units.h"

namespace meshgauge::three_mf {
namespace {

using xml::Tag;

// What an open element is.
enum class Place : uint8_t {
  kModel,
  kResources,
  kBuild,
  kObject,
  kMesh,
  kVertices,
  kTriangles,
  kComponents,
  kAlternatives,
  kSettings,
  kSetting,
  kGroup,
  kOther
};

// Those that are read, or leave the triangles as they are.
constexpr auto kKnownExtensions = std::to_array<std::string_view>({
    "http://schemas.microsoft.com/3dmanufacturing/core/2015/02",
    "http://schemas.microsoft.com/3dmanufacturing/material/2015/02",
    "http://schemas.microsoft.com/3dmanufacturing/production/2015/06",
    "http://schemas.microsoft.com/3dmanufacturing/production/alternatives/2021/04",
    "http://schemas.microsoft.com/3dmanufacturing/slice/2015/07",
    "http://schemas.microsoft.com/3dmanufacturing/trianglesets/2021/07",
    "http://schemas.bambulab.com/package/2021",
    "http://schemas.slic3r.org/3mf/2017/06",
    "http://software.ultimaker.com/xml/cura/3mf/2015/10",
});

void check_required_extension(std::string_view prefix, std::string_view space, Line line) {
  if (std::ranges::count(kKnownExtensions, trimmed(space)) > 0) return;
  const std::string name = space.find("/beamlattice/") != std::string_view::npos
                               ? "for beam lattices"
                               : '\'' + printable(space.empty() ? prefix : space.substr(0, 200)) + '\'';
  throw Error(ErrorCode::kUnsupported,
              "the 3MF requires the extension " + name + ", which is not read; export it as triangles", line);
}

Resolution resolution_named(std::string_view word) {
  word = trimmed(word);
  if (word.empty() || word == "fullres") return Resolution::kFull;
  return word == "obfuscated" ? Resolution::kObfuscated : Resolution::kLow;
}

// #RRGGBB or #RRGGBBAA.
std::vector<uint32_t> whole_numbers(std::string_view text) {
  std::vector<uint32_t> numbers;
  for (const auto word : std::views::split(text, ' ')) {
    if (!word.empty()) numbers.push_back(whole_number({word.begin(), word.end()}));
  }
  return numbers;
}

class ModelReader final : public xml::Reader {
 public:
  explicit ModelReader(Warnings& warnings) : warnings_(warnings) {}

  Model model;

 private:
  void open(const Tag& tag) override {
    places_.push_back(places_.empty() ? open_model(tag) : open_within(places_.back(), tag));
  }

  void close() override {
    if (places_.back() == Place::kSetting && lower_case(first_word(setting_)) == "true") {
      *setting_mark_ = true;
    }
    places_.pop_back();
  }

  void take_text(std::string_view text) override {
    constexpr size_t kLongestSetting = 256;
    if (places_.back() == Place::kSetting && setting_.size() < kLongestSetting) setting_ += text;
  }

  size_t find_skimmable(std::string_view text) const override {
    constexpr std::string_view kEndOfName = "es>";  // Of <vertices> and <triangles>.
    const size_t found = text.find(kEndOfName);
    return found == std::string_view::npos ? found : found + kEndOfName.size();
  }

  size_t skim(std::string_view text) override {
    if (!prefix_.empty()) return 0;
    if (places_.back() == Place::kVertices) return skim_vertices(text, *object_);
    return places_.back() == Place::kTriangles ? skim_triangles(text, *object_) : 0;
  }

  Place open_model(const Tag& tag) {
    if (xml::local_name(tag.name) != "model") {
      throw Error(ErrorCode::kSyntax, quote(tag.name) + " stands where a 3MF needs 'model'", line());
    }
    prefix_ = tag.name.substr(0, tag.name.find(':') + 1);
    if (const std::string name = lower_case(trimmed(tag["unit"])); !name.empty()) {
      const std::optional<Unit> unit = enumerator_named<Unit>(kUnitWords, name);
      if (!unit) throw Error(ErrorCode::kSyntax, quote(name) + " is not a unit of 3MF", line());
      model.unit = metres_in(*unit);
    }
    for (const auto word : std::views::split(tag["requiredextensions"], ' ')) {
      const std::string prefix(word.begin(), word.end());
      if (!prefix.empty()) check_required_extension(prefix, tag["xmlns:" + prefix], line());
    }
    return Place::kModel;
  }

  // Cura 4.6 gives its namespaces each other's names. So an element is the core's if it has the root's
  // prefix.
  Place open_within(Place parent, const Tag& tag) {
    using enum Place;
    const std::string_view name = xml::local_name(tag.name);
    const auto is = [&](Place place, std::string_view core_name) {
      return parent == place && name == core_name && tag.name.size() == prefix_.size() + name.size() &&
             tag.name.starts_with(prefix_);
    };
    if (is(kVertices, "vertex")) {
      object_->positions.push_back({coordinate(tag, "x"), coordinate(tag, "y"), coordinate(tag, "z")});
    }
    if (is(kTriangles, "triangle")) read_triangle(tag);
    if (is(kComponents, "component")) object_->components.push_back(reference_of(tag));
    if (is(kBuild, "item")) model.items.push_back(reference_of(tag));
    if (is(kModel, "resources")) return kResources;
    if (is(kModel, "build")) return kBuild;
    if (is(kResources, "object")) return open_object(tag);
    if (is(kObject, "mesh")) return kMesh;
    if (is(kObject, "components")) return kComponents;
    if (is(kMesh, "vertices")) return kVertices;
    if (is(kMesh, "triangles")) return kTriangles;
    return open_extra(parent, name, tag);
  }

  Place open_extra(Place parent, std::string_view name, const Tag& tag) {
    using enum Place;
    if (parent == kResources) return open_group(name, tag);
    if (parent == kGroup) add_property(name, tag);
    if (parent == kMesh && name == "beamlattice") object_->has_beams = true;
    if (parent == kObject && name == "alternatives") return kAlternatives;
    if (parent == kAlternatives && name == "alternative") add_alternative(tag);
    if (parent == kObject && (name == "metadatagroup" || name == "settings")) return kSettings;
    if (parent == kObject && (name == "booleanshape" || name == "displacementmesh" || name == "levelset")) {
      throw Error(ErrorCode::kUnsupported,
                  "an object is a " + quote(name) + ", which is not read; export it as triangles", line());
    }
    return parent == kSettings ? open_setting(xml::local_name(name == "setting" ? tag["key"] : tag["name"]))
                               : kOther;
  }

  void add_alternative(const Tag& tag) {
    // The standard gives these no prefix, but some writers do.
    const auto value_of = [&](std::string_view name) {
      return tag[name].empty() ? tag.prefixed(name) : tag[name];
    };
    if (resolution_named(value_of("modelresolution")) != Resolution::kFull) return;
    count_record();
    object_->alternatives.push_back({id_of(tag, "objectid"), std::string(value_of("path"))});
  }

  Place open_setting(std::string_view name) {
    const bool marks_modifier =
        name == "anti_overhang_mesh" || name == "infill_mesh" || name == "cutting_mesh";
    if (!marks_modifier && name != "support_mesh") return Place::kOther;
    setting_.clear();
    setting_mark_ = marks_modifier ? &object_->is_modifier : &object_->is_support;
    return Place::kSetting;
  }

  Place open_object(const Tag& tag) {
    const auto [entry, is_new] = model.objects.try_emplace(id_of(tag, "id"));
    if (!is_new) {
      throw Error(ErrorCode::kCorrupt, fmt::format("two objects have the id {}", entry->first), line());
    }
    count_record();
    object_ = &entry->second;
    object_->name = scene::as_label(tag["name"]);
    object_->is_support = tag["type"].ends_with("support");
    object_->resolution = tag.prefixed("meshresolution") == "lowres"
                              ? Resolution::kLowForSlices
                              : resolution_named(tag.prefixed("modelresolution"));
    object_->properties = {whole_number(tag["pid"]), {whole_number(tag["pindex"]), kNone, kNone}};
    return Place::kObject;
  }

  Place open_group(std::string_view name, const Tag& tag) {
    const uint32_t id = whole_number(tag["id"]);
    if (id == kNone) return Place::kOther;
    count_record();
    if (name == "texture2d") {
      const auto wrap = [&](const char* style) {
        if (tag[style] == "mirror") return Wrap::kMirror;
        return tag[style] == "clamp" || tag[style] == "none" ? Wrap::kClamp : Wrap::kRepeat;
      };
      model.textures[id] = {std::string(tag["path"]),
                            {.kind = MapKind::kBaseColour,
                             .wrap_u = wrap("tilestyleu"),
                             .wrap_v = wrap("tilestylev"),
                             .is_pixelated = tag["filter"] == "nearest"}};
      return Place::kOther;
    }
    group_ = &(model.groups[id] = {fmt::format("{}_{}", scene::as_label(name), id), name == "basematerials",
                                   whole_numbers(tag["pids"])});
    group_->texture = whole_number(tag["texid"]);
    for (const auto word : std::views::split(tag["blendmethods"], ' ')) {
      if (!word.empty())
        group_->multiplies.push_back(std::string_view(word.begin(), word.end()) == "multiply");
    }
    return Place::kGroup;
  }

  void add_property(std::string_view name, const Tag& tag) {
    if (name != "base" && name != "color" && name != "tex2coord" && name != "multi") return;
    count_record();
    Property& property = group_->entries.emplace_back();
    const std::string_view colour = trimmed(tag[name == "base" ? "displaycolor" : "color"]);
    property.colour = read_hex_colour(colour);
    property.material = scene::as_label(tag["name"].empty() ? colour : tag["name"]);
    property.layers = whole_numbers(tag["pindices"]);
    if (name == "tex2coord") property.texcoord = {numbers_of(tag, "u", 1)[0], numbers_of(tag, "v", 1)[0]};
  }

  void count_record() {
    check_limit(++records_, limits::kInstancedNodes, "objects, components and properties", line());
  }

  uint32_t id_of(const Tag& tag, const char* name) const {
    const uint32_t id = whole_number(tag[name]);
    if (id == kNone) {
      throw Error(ErrorCode::kBadNumber,
                  fmt::format("{} can't be the {} of {}", quote(tag[name]), name, quote(tag.name)), line());
    }
    return id;
  }

  HostBuffer<double> numbers_of(const Tag& tag, const char* name, size_t count) const {
    // A warning's line would be taken for one of the file.
    Warnings own;
    HostBuffer<double> numbers = xml::read_number_list(tag[name], line(), own);
    if (own.repeat("decimal_comma")) warnings_.add(decimal_comma_warning({}));
    if (numbers.size() == count) return numbers;
    throw Error(
        ErrorCode::kBadNumber,
        fmt::format("the {} of {} has {} numbers, not {}", name, quote(tag.name), numbers.size(), count),
        line());
  }

  double coordinate(const Tag& tag, const char* name) const {
    const double value = numbers_of(tag, name, 1)[0];
    if (!is_in_range(value)) {
      throw coordinate_out_of_range("the coordinate " + quote(tag[name]), value, line());
    }
    return value;
  }

  void read_triangle(const Tag& tag) {
    const auto corner = [&](const char* name) {
      const uint32_t index = id_of(tag, name);
      if (index >= object_->positions.size()) {
        throw index_out_of_range(tag[name], object_->positions.size(), line());
      }
      return index;
    };
    const std::string_view paint =
        tag["paint_color"].empty() ? tag.prefixed("mmu_segmentation") : tag["paint_color"];
    add_triangle(*object_, {corner("v1"), corner("v2"), corner("v3")},
                 {whole_number(tag["pid"]),
                  {whole_number(tag["p1"]), whole_number(tag["p2"]), whole_number(tag["p3"])},
                  paint.empty() ? Paint() : read_paint(paint)});
  }

  Reference reference_of(const Tag& tag) {
    count_record();
    Reference reference{id_of(tag, "objectid"), std::string(tag.prefixed("path"))};
    reference.is_printable = tag["printable"] != "0" && tag["printable"] != "false";
    if (trimmed(tag["transform"]).empty()) return reference;
    const HostBuffer<double> rows = numbers_of(tag, "transform", 12);
    reference.transform = {vector_from(rows.data()), vector_from(&rows[3]), vector_from(&rows[6]),
                           vector_from(&rows[9])};
    return reference;
  }

  Warnings& warnings_;
  std::string prefix_;
  std::vector<Place> places_;
  uint64_t records_ = 0;
  Object* object_ = nullptr;
  PropertyGroup* group_ = nullptr;
  std::string setting_;
  bool* setting_mark_ = nullptr;
};

}  // namespace

uint32_t whole_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  uint32_t number = kNone;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : kNone;
}

Model read_model(const Package& package, std::string_view part, Warnings& warnings) {
  ModelReader reader(warnings);
  package.read(part, reader);
  return std::move(reader.model);
}

}  // namespace meshgauge::three_mf
