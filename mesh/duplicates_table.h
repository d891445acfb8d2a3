// Finds items that equal an earlier one, with a concurrent hash table. Callers use mesh/duplicates.h.
#pragma once

#include "core/exec/atomics.h"
#include "core/exec/executor.h"
#include "core/exec/select.h"
#include "core/geometry/hash.h"
#include "core/geometry/summary.h"
#include "mesh/view.h"

namespace meshgauge {

template <class View>
struct SamePosition {
  static constexpr const char* kName = "duplicate_vertices";
  View mesh;

  MG_HD bool takes_part(size_t /*vertex*/) const { return true; }
  MG_HD Vec3 key(size_t vertex) const { return mesh.position(vertex); }
  static MG_HD uint64_t hash(Vec3 position) { return quick_hash_position(position); }
  static MG_HD bool equal(Vec3 a, Vec3 b) { return a == b; }
};

template <class View>
struct SameVertices {
  static constexpr const char* kName = "duplicate_triangles";
  View mesh;

  MG_HD bool takes_part(size_t triangle) const { return !mesh.triangle(triangle).collapsed(); }
  MG_HD Triangle key(size_t triangle) const { return mesh.triangle(triangle).sorted(); }
  static MG_HD uint64_t hash(Triangle sorted) { return hash_in_order(sorted.a, sorted.b, sorted.c); }
  static MG_HD bool equal(Triangle x, Triangle y) { return x.a == y.a && x.b == y.b && x.c == y.c; }
};

// Open addressing. A slot ends up holding the first item with its key. The bits that an item's number leaves
// free hold part of its hash, so a collision seldom needs to read the holder's key.
template <class Equality>
struct InsertItems {
  using Total = Count;  // Of duplicates.
  static constexpr const char* kName = Equality::kName;
  Equality equality;
  uint32_t* slots;
  size_t slot_count;
  uint32_t item_mask;
  uint32_t* item_slots;  // May be null.

  struct Probe {
    uint64_t slot;
    uint64_t entry;
  };

  MG_HD Probe gather(size_t item) const {
    const uint64_t hash = Equality::hash(equality.key(item));
    const size_t slot = multiply_high(hash, slot_count);
    prefetch(slots + slot);
    return {slot, (static_cast<uint32_t>(hash) & ~item_mask) | item};
  }

  MG_HD void operator()(size_t item, Count& duplicates) const { (*this)(gather(item), duplicates); }

  MG_HD void operator()(Probe probe, Count& duplicates) const {
    const auto entry = static_cast<uint32_t>(probe.entry);
    const uint32_t item = entry & item_mask;
    if (!equality.takes_part(item)) return;
    size_t slot = probe.slot;
    for (;; slot = slot + 1 == slot_count ? 0 : slot + 1) {
      uint32_t holder = stale_load(slots + slot);
      if (holder == kNone) holder = atomic_compare_exchange(slots + slot, kNone, entry);
      if (holder == kNone) break;
      if ((holder ^ entry) <= item_mask &&
          Equality::equal(equality.key(item), equality.key(holder & item_mask))) {
        atomic_min(slots + slot, entry);
        ++duplicates.value;
        break;
      }
    }
    if (item_slots != nullptr) item_slots[item] = static_cast<uint32_t>(slot);
  }
};

struct LookUpFirsts {
  static constexpr const char* kName = "look_up_firsts";
  const uint32_t* slots;
  uint32_t item_mask;
  uint32_t* items;  // A slot before, its holder after.

  MG_HD void operator()(size_t item) const {
    items[item] = items[item] == kNone ? static_cast<uint32_t>(item) : slots[items[item]] & item_mask;
  }
};

template <class Executor, class Equality>
uint64_t count_duplicates_in_one_table(Executor& executor, size_t count, Equality equality,
                                       BufferOf<Executor, uint32_t>* firsts = nullptr) {
  auto slots = executor.template filled<uint32_t>(2 * count, 0xFF);
  if (firsts != nullptr) *firsts = executor.template filled<uint32_t>(count, 0xFF);
  uint32_t* item_slots = firsts == nullptr ? nullptr : firsts->data();
  // No item is all ones, so no entry is kNone.
  const auto item_mask = static_cast<uint32_t>((uint64_t{1} << bits_for(count + 1)) - 1);
  const Count duplicates = executor.reduce(
      count, InsertItems<Equality>{equality, slots.data(), slots.size(), item_mask, item_slots});
  if (firsts != nullptr) executor.for_each(count, LookUpFirsts{slots.data(), item_mask, item_slots});
  return duplicates.value;
}

}  // namespace meshgauge
