// Finds the triangles that a writer can place again, and needn't repeat. A mesh only records where its
// instances were, and may have been moved or repaired since. So each transform is fitted here, and checked at
// every corner.
#pragma once

#include "core/geometry/transform.h"
#include "io/write/outgoing.h"

namespace meshgauge {

// Consecutive triangles with the same names, within one instance.
struct InstancedRun {
  NamedRun run;
  uint32_t instance;  // kNone for triangles that are placed only once.
};

class Instances {
 public:
  struct Copy {
    uint32_t original;    // An earlier instance, which is no copy itself.
    Transform transform;  // From that. It is a rotation, scales along the axes and a translation.
  };

  // None at all.
  explicit Instances(const OutgoingMesh& mesh);

  // For an output whose positions are floats, or else doubles.
  Instances(const OutgoingMesh& mesh, bool has_floats);

  const std::vector<InstancedRun>& runs() const { return runs_; }

  // Null for an original, and for kNone.
  const Copy* copy(uint32_t instance) const {
    const auto found = copies_.find(instance);
    return found == copies_.end() ? nullptr : &found->second;
  }

  Contents lost() const { return loses_any_ ? content::kInstances : 0; }

 private:
  std::vector<InstancedRun> runs_;
  std::map<uint32_t, Copy> copies_;
  bool loses_any_ = false;
};

}  // namespace meshgauge
