#include "io/formats/three_mf/slicer_notes.h"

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

void add_notes(const xml::Element& object, ObjectNotes& notes) {
  notes = {scene::as_label(setting_of(object, "name"))};
  for (const xml::Element& part : object.all("part")) {
    const bool is_printed = part["subtype"].empty() || part["subtype"] == "normal_part";
    notes.components[whole_number(part["id"])].push_back(
        {scene::as_label(setting_of(part, "name")), !is_printed, part["subtype"] == "negative_part"});
  }
  for (const xml::Element& volume : object.all("volume")) {
    const std::string_view type = setting_of(volume, "volume_type");
    const bool is_modifier = type.empty() ? setting_of(volume, "modifier") == "1" : type != "ModelPart";
    notes.volumes.push_back(
        {{scene::as_label(setting_of(volume, "name")), is_modifier, type == "NegativeVolume"},
         whole_number(volume["firstid"]),
         whole_number(volume["lastid"])});
  }
  std::ranges::stable_sort(notes.volumes, {}, &Volume::first);
}

}  // namespace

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
