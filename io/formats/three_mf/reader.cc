// A 3MF's build, through its components, as a scene.
#include <fmt/format.h>

#include "io/formats/three_mf/geometry.h"
#include "io/images/image_library.h"
#include "io/input.h"
#include "io/scene/flatten.h"
#include "io/text.h"
#include "mesh/units.h"

namespace meshgauge {
namespace three_mf {
namespace {

// Cura writes an STL's triangles as they came.
bool is_soup(const HostMesh& mesh) {
  return mesh.triangles.size() > 1 && mesh.positions.size() == 3 * mesh.triangles.size();
}

Error only_a_stand_in(std::string_view name, Resolution resolution, const std::string& why) {
  const char* kind = resolution == Resolution::kObfuscated ? "an obfuscated" : "a low-resolution";
  return {ErrorCode::kUnsupported,
          fmt::format("{} is only {} stand-in for the part, {}", quote(name), kind, why)};
}

class Builder {
 public:
  Builder(const Input& input, const ReadOptions& options)
      : package_(input.source, options.threads),
        images_(input, options, scene_.info),
        painting_{options.keep_colours} {
    if (!options.reads_asset()) return;
    scene_.start_counting();
    painting_.find_image = [this](const std::string& part) {
      return images_.embedded(part, [&] { return package_.open(part); });
    };
  }

  scene::Scene read() {
    root_ = &model_at(package_.root_model());
    notes_ = read_slicer_notes(package_);
    if (std::ranges::any_of(notes_, [](const auto& entry) { return entry.second.uses_further_filaments(); }))
      use_filaments();
    if (painting_.keeps_colours && package_.holds_more_than_models())
      scene_.info.unread.insert("settings and pictures");
    scene_.info.unit = root_->unit.value_or(metres_in(Unit::kMillimetre));
    if (root_->items.empty()) {
      const bool is_sliced = package_.holds("metadata/plate_1.gcode");
      throw Error(ErrorCode::kEmpty, is_sliced
                                         ? "the 3MF is empty apart from G-code; save the project instead"
                                         : "the 3MF is empty: its build places no object");
    }
    for (const Reference& item : root_->items) {
      const Placed placed = find(item, *root_);
      if (!item.is_printable)
        warn("not_printable", name_of(placed), "is marked as not printable, but was measured");
      place(placed, 0, {.object = name_of(placed), .transform = item.transform});
    }
    for (; !unbuilt_.empty(); unbuilt_.pop_front()) build(unbuilt_.front());
    if (!shows_triangles()) refuse_as_empty();
    for (const auto& [key, model] : models_) {
      if (model.unit.value_or(*scene_.info.unit) != *scene_.info.unit)
        warn("mixed_units", key, "states another unit than the root model, whose unit was taken for all");
    }
    return std::move(scene_);
  }

 private:
  struct Placed {
    Model* model;
    uint32_t id;
    Object* object;
  };

  Model& model_at(std::string_view part) {
    const auto [entry, is_new] = models_.try_emplace(part_key(part));
    if (!is_new) return entry->second;
    entry->second = read_model(package_, part, scene_.info.warnings);
    if (std::ranges::any_of(entry->second.objects,
                            [](const auto& object) { return object.second.is_painted; }))
      use_filaments();
    return entry->second;
  }

  // With a single filament, its colour is the printer's business and not the model's.
  void use_filaments() {
    if (painting_.keeps_colours && !std::exchange(has_read_filaments_, true))
      painting_.filaments = read_filament_colours(package_);
  }

  Placed find(const Reference& reference, Model& from) {
    Model& model = reference.path.empty() ? from : model_at(reference.path);
    const auto found = model.objects.find(reference.object);
    if (found != model.objects.end()) return {&model, reference.object, &found->second};
    throw Error(ErrorCode::kBadIndex,
                fmt::format("the 3MF places object {}, which {} doesn't hold", reference.object,
                            reference.path.empty() ? "its model" : quote(reference.path)));
  }

  const ObjectNotes& notes_on(const Placed& placed) const {
    static const ObjectNotes none;
    const auto found = placed.model == root_ ? notes_.find(placed.id) : notes_.end();
    return found == notes_.end() ? none : found->second;
  }

  std::string name_of(const Placed& placed) const {
    if (!notes_on(placed).name.empty()) return notes_on(placed).name;
    if (!placed.object->name.empty()) return placed.object->name;
    // PrusaSlicer writes each further instance as an object that only holds the first.
    const std::vector<Reference>& components = placed.object->components;
    const bool is_instance = components.size() == 1 && components[0].path.empty();
    const std::string& name = notes_on({placed.model, is_instance ? components[0].object : placed.id}).name;
    return name.empty() ? fmt::format("object_{}", placed.id) : name;
  }

  void warn(const char* code, std::string_view name, std::string_view what) {
    if (!scene_.info.warnings.repeat(code))
      scene_.info.warnings.add({code, fmt::format("{} {}", quote(name), what)});
  }

  void warn_of_modifier(std::string_view name, bool is_negative = false) {
    warn("modifier_left_out", name,
         is_negative
             ? "is a slicer's negative volume: the solid lacks it, but the triangles are those before the cut"
             : "is a slicer's modifier, or support blocker or enforcer, and was left out");
  }

  void place(const Placed& placed, size_t parent, scene::Node where) {
    if (scene::has_vanished(where.transform)) {
      scene_.has_hidden_parts = true;
      return;
    }
    const auto [entry, is_new] = nodes_.try_emplace(placed.object, scene_.nodes.size());
    if (is_new) {
      scene_.nodes.emplace_back();
      unbuilt_.push_back(placed);
    }
    where.children = {entry->second};
    if (scene_.info.asset) ++scene_.info.asset->nodes;
    scene_.add_child(parent, std::move(where));
  }

  // The first of full resolution that can be read, since some may be encrypted or withheld. The object's own
  // content comes last, and for that the result is nothing.
  std::optional<Placed> alternative_to(const Placed& placed) {
    const Object& object = *placed.object;
    std::string fault;
    for (const Reference& alternative : object.alternatives) {
      try {
        const Placed found = find(alternative, *placed.model);
        // What the reference says of an object overrides what that says of itself.
        if (found.object->resolution != Resolution::kLowForSlices)
          found.object->resolution = Resolution::kFull;
        return found;
      } catch (const Error& error) {
        if (error.code() == ErrorCode::kLimit) throw;
        if (fault.empty()) fault = error.what();
      }
    }
    const bool is_blank = object.triangles.empty() && object.components.empty();
    if (object.resolution == Resolution::kFull && (fault.empty() || !is_blank)) return std::nullopt;
    if (!fault.empty()) {
      throw only_a_stand_in(name_of(placed), object.resolution,
                            "whose full-resolution model can't be read: " + fault);
    }
    throw only_a_stand_in(name_of(placed), object.resolution,
                          object.resolution == Resolution::kLowForSlices
                              ? "which the 3MF holds as slices; export it as triangles"
                              : "and the 3MF has no full-resolution alternative");
  }

  void build(const Placed& placed) {
    const size_t node = nodes_.at(placed.object);
    if (placed.object->filament == 0) placed.object->filament = notes_on(placed).filament;
    if (const std::optional<Placed> better =
            placed.object->is_modifier ? std::nullopt : alternative_to(placed)) {
      return place(*better, node, {});
    }
    if (placed.object->is_modifier) {
      warn_of_modifier(name_of(placed));
    } else {
      add_mesh(placed, node);
    }
    const auto& marked = notes_on(placed).components;
    std::map<uint32_t, size_t> seen;
    for (const Reference& component : placed.object->components) {
      const Placed part = find(component, *placed.model);
      const auto pieces = marked.find(component.object);
      const Piece piece = pieces == marked.end()
                              ? Piece()
                              : pieces->second[std::min(seen[component.object]++, pieces->second.size() - 1)];
      part.object->filament = piece.filament > 0 ? piece.filament : placed.object->filament;
      if (piece.is_modifier)
        warn_of_modifier(piece.name.empty() ? name_of(part) : piece.name, piece.is_negative);
      if (!piece.is_modifier || piece.is_negative) {
        place(part, node,
              {.group = piece.name, .transform = component.transform, .is_negative = piece.is_negative});
      }
    }
  }

  void add_mesh(const Placed& placed, size_t node) {
    Object& object = *placed.object;
    const std::string name = name_of(placed);
    if (object.is_support)
      warn("support_object", name, "is support that is modelled in the file, and was measured with the rest");
    if (object.has_beams) warn("ignored_element", name, "has a beam lattice, which was not measured");
    has_beams_ = has_beams_ || object.has_beams;
    if (object.positions.empty()) return;
    if (object.is_painted && painting_.filaments.empty())
      scene_.info.unread.insert("the colours that were painted in a slicer");
    const std::vector<Volume>& volumes = notes_on(placed).volumes;
    for (const Volume& volume : volumes) {
      if (volume.piece.is_modifier)
        warn_of_modifier(volume.piece.name.empty() ? name : volume.piece.name, volume.piece.is_negative);
    }
    if (scene::Geometry negative = negative_geometry(object, volumes); !negative.mesh.triangles.empty()) {
      scene_.add_child(
          node, {.geometries = {&scene_.geometries.emplace_back(std::move(negative))}, .is_negative = true});
    }
    const scene::Geometry& geometry =
        scene_.geometries.emplace_back(make_geometry(object, volumes, *placed.model, painting_, scene_.info));
    scene_.info.is_soup = scene_.info.is_soup || is_soup(geometry.mesh);
    scene_.add_child(node, {.group = name, .geometries = {&geometry}});
  }

  bool shows_triangles() const {
    std::vector<bool> is_reached(scene_.nodes.size());
    for (std::vector<size_t> waiting{0}; !waiting.empty();) {
      const size_t number = waiting.back();
      const scene::Node& node = scene_.nodes[number];
      waiting.pop_back();
      if (node.is_negative || is_reached[number]) continue;
      is_reached[number] = true;
      if (!node.geometries.empty() && !node.geometries[0]->mesh.triangles.empty()) return true;
      waiting.insert(waiting.end(), node.children.begin(), node.children.end());
    }
    return false;
  }

  void refuse_as_empty() {
    if (has_beams_) {
      throw Error(ErrorCode::kUnsupported,
                  "the 3MF has only a beam lattice, which is not read; export it as triangles");
    }
    if (scene_.info.warnings.repeat("modifier_left_out"))
      throw Error(ErrorCode::kEmpty, "the 3MF is empty: its build has only a slicer's modifiers");
  }

  Package package_;
  std::map<std::string, Model> models_;
  Model* root_ = nullptr;
  std::map<uint32_t, ObjectNotes> notes_;
  scene::Scene scene_;
  ImageLibrary images_;
  Painting painting_;
  std::map<const Object*, size_t> nodes_;
  std::deque<Placed> unbuilt_;
  bool has_beams_ = false;
  bool has_read_filaments_ = false;
};

scene::Scene read_scene(const Input& input, const ReadOptions& options) {
  return Builder(input, options).read();
}

}  // namespace
}  // namespace three_mf

constexpr Format kThreeMfFormat{.name = "3mf",
                                .title = "3MF",
                                .extensions = ".3mf ",
                                .saved_as = "3mf",
                                .may_be_soup = true,
                                .states_unit = true,
                                .defines_up = true,
                                .density = 3,
                                .read = scene::read_flattened,
                                .read_scene = three_mf::read_scene};

}  // namespace meshgauge
