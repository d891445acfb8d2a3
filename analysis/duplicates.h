// Finds items that equal an earlier one, with a concurrent hash table.
#pragma once

#include "analysis/view.h"
#include "core/atomics.h"
#include "core/executor.h"
#include "geometry/hash.h"
#include "geometry/summary.h"

namespace meshgauge {

template <class View>
struct SamePosition {
  static constexpr const char* kName = "duplicate_vertices";
  View mesh;

  MG_HD bool takes_part(size_t /*vertex*/) const { return true; }
  MG_HD Vec3 key(size_t vertex) const { return mesh.position(vertex); }
  static MG_HD uint64_t hash(Vec3 position) { return hash_position(position); }
  static MG_HD bool equal(Vec3 a, Vec3 b) { return a == b; }
};

template <class View>
struct SameVertices {
  static constexpr const char* kName = "duplicate_triangles";
  View mesh;

  MG_HD bool takes_part(size_t triangle) const { return !mesh.triangle(triangle).collapsed(); }
  MG_HD Triangle key(size_t triangle) const {
    const auto [a, b, c] = mesh.triangle(triangle);
    const uint32_t low = lesser(a, lesser(b, c));
    const uint32_t high = greater(a, greater(b, c));
    return {low, a ^ b ^ c ^ low ^ high, high};
  }
  static MG_HD uint64_t hash(Triangle sorted) { return hash_in_order(sorted.a, sorted.b, sorted.c); }
  static MG_HD bool equal(Triangle x, Triangle y) { return x.a == y.a && x.b == y.b && x.c == y.c; }
};

// Open addressing. A slot ends up holding the first item with its key.
template <class Equality>
struct InsertItems {
  using Total = Count;  // Of duplicates.
  static constexpr const char* kName = Equality::kName;
  Equality equality;
  uint32_t* slots;
  size_t slot_count;
  uint32_t* item_slots;  // May be null.

  MG_HD void operator()(size_t index, Count& duplicates) const {
    if (!equality.takes_part(index)) return;
    const auto item = static_cast<uint32_t>(index);
    const auto key = equality.key(item);
    size_t slot = multiply_high(Equality::hash(key), slot_count);
    for (;; slot = slot + 1 == slot_count ? 0 : slot + 1) {
      uint32_t holder = stale_load(slots + slot);
      if (holder == kNone) holder = atomic_replace_if(slots + slot, kNone, item);
      if (holder == kNone) break;
      if (Equality::equal(key, equality.key(holder))) {
        atomic_lower(slots + slot, item);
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
  uint32_t* items;  // A slot before, its holder after.

  MG_HD void operator()(size_t item) const {
    items[item] = items[item] == kNone ? static_cast<uint32_t>(item) : slots[items[item]];
  }
};

// Counts the items beyond the first of each key. `firsts`, if given, gets the first item that equals each.
template <class Executor, class Equality>
uint64_t count_duplicates(Executor& executor, size_t count, Equality equality,
                          BufferOf<Executor, uint32_t>* firsts = nullptr) {
  auto slots = executor.template filled<uint32_t>(2 * count, 0xFF);
  if (firsts != nullptr) *firsts = executor.template filled<uint32_t>(count, 0xFF);
  uint32_t* item_slots = firsts == nullptr ? nullptr : firsts->data();
  const Count duplicates =
      executor.reduce(count, InsertItems<Equality>{equality, slots.data(), slots.size(), item_slots});
  if (firsts != nullptr) executor.for_each(count, LookUpFirsts{slots.data(), item_slots});
  return duplicates.value;
}

}  // namespace meshgauge
