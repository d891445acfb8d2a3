#include "io/formats/three_mf/slicer_notes.h"

#include <ranges>

#include "io/scene/scene.h"
#include "io/xml/tree.h"

namespace meshgauge::three_mf {
namespace {

std::string_view setting_of(const xml::Element& holder, std::string_view key) {
  for (const xml::Element& setting : holder.all("metadata")) {
    if (setting["key"] == key) return setting["value"];
  }
  return {};
}

uint8_t filament_of(const xml::Element& holder) {
  const uint32_t number = whole_number(setting_of(holder, "extruder"));
  return number <= UINT8_MAX ? number : 0;
}

void add_notes(const xml::Element& object, ObjectNotes& notes) {
  notes = {scene::as_label(setting_of(object, "name")), filament_of(object)};
  for (const xml::Element& part : object.all("part")) {
    const bool is_printed = part["subtype"].empty() || part["subtype"] == "normal_part";
    notes.components[whole_number(part["id"])].push_back({scene::as_label(setting_of(part, "name")),
                                                          !is_printed, part["subtype"] == "negative_part",
                                                          filament_of(part)});
  }
  for (const xml::Element& volume : object.all("volume")) {
    const std::string_view type = setting_of(volume, "volume_type");
    const bool is_modifier = type.empty() ? setting_of(volume, "modifier") == "1" : type != "ModelPart";
    notes.volumes.push_back({{scene::as_label(setting_of(volume, "name")), is_modifier,
                              type == "NegativeVolume", filament_of(volume)},
                             whole_number(volume["firstid"]),
                             whole_number(volume["lastid"])});
  }
  std::ranges::stable_sort(notes.volumes, {}, &Volume::first);
}

}  // namespace

bool ObjectNotes::uses_further_filaments() const {
  const auto is_further = [](const Piece& piece) { return !piece.is_modifier && piece.filament > 1; };
  return filament > 1 || std::ranges::any_of(volumes, is_further, &Volume::piece) ||
         std::ranges::any_of(components | std::views::values | std::views::join, is_further);
}

std::map<uint32_t, ObjectNotes> read_slicer_notes(const Package& package) {
  std::map<uint32_t, ObjectNotes> notes;
  for (const char* part : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
    if (!package.holds(part)) continue;
    xml::Tree tree;
    package.read(part, tree);
    for (const xml::Element& object : tree.root().all("object")) {
      add_notes(object, notes[whole_number(object["id"])]);
    }
  }
  return notes;
}

}  // namespace meshgauge::three_mf
