// What Bambu Studio, OrcaSlicer and PrusaSlicer say of a project's objects, in parts of their own.
#pragma once

#include "io/formats/three_mf/model.h"

namespace meshgauge::three_mf {

struct Piece {
  std::string name;
  bool is_modifier = false;  // Or anything else that isn't printed.
  bool is_negative = false;  // Of those, one that is cut away from its object.
  uint8_t filament = 0;
};

// Triangles from `first` to `last`, both included.
struct Volume {
  Piece piece;
  uint32_t first;
  uint32_t last;
};

struct ObjectNotes {
  std::string name;
  uint8_t filament = 0;
  std::map<uint32_t, std::vector<Piece>> components;  // By the object that they place, in order.
  std::vector<Volume> volumes;                        // In order.

  bool uses_further_filaments() const;
};

// By the id of an object in the root model.
std::map<uint32_t, ObjectNotes> read_slicer_notes(const Package& package);

}  // namespace meshgauge::three_mf
