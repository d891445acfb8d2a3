// How a report's fields are declared. A section's describe() hands each field to a FieldSink, with its name,
// meaning and value. One sink prints JSON, one picks out values for CSV and rules, and one notes the
// declarations, which the schema, the columns and the tolerances come from.
#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "core/geometry/vector.h"

namespace meshgauge {

// What a real number measures. The default tolerance of `check` goes by it.
enum class Dimension : uint8_t {
  kRatio,
  kLength,         // Or a place, on the surface.
  kOverallLength,  // The same, where vertices in no triangle count too.
  kArea,
  kVolume,
  kInertia,
  kMassInertia,
  kAngle,
  kUnrelated,  // To the size of the mesh.
};

struct Field {
  std::string_view name;
  std::string_view meaning;

  // A group's members inherit these two.
  std::optional<Dimension> dimension;
  // 0 in the first release. Later fields count up in the order in which they came, which puts their CSV
  // columns last, and keeps them out of what the schema requires.
  int order_added = 0;

  bool is_compared = true;  // With a baseline. Only for a whole section.

  // For a text.
  std::span<const std::string_view> choices;
  std::string_view pattern;
};

enum class FieldType : uint8_t { kCount, kInteger, kReal, kFlag, kText, kObject, kTuple, kList };

enum class Presence : uint8_t { kAlways, kMayBeNull, kMayBeAbsent, kWithPercentiles };

struct FieldShape {
  FieldType type;
  Presence presence = Presence::kAlways;
};

using FieldValue = std::variant<std::nullptr_t, uint64_t, int64_t, double, bool, std::string_view>;

class FieldSink {
 public:
  FieldSink(const FieldSink&) = delete;
  FieldSink& operator=(const FieldSink&) = delete;
  virtual ~FieldSink() = default;

  // `value` is a number, a flag, a text, a Vec2, a Vec3 or an array of those. An empty optional is null.
  template <class T>
  void add(const Field& field, const T& value) {
    add_as(Presence::kAlways, field, value);
  }

  template <class T>
  void add(const Field& field, const std::optional<T>& value) {
    add_or_null(Presence::kMayBeNull, field, value);
  }

  template <class T>
  void add_if(bool is_present, const Field& field, const T& value) {
    if (is_present || declares_) add_as(Presence::kMayBeAbsent, field, value);
  }

  template <class T>
  void add_percentile(const Field& field, const std::optional<T>& value) {
    if (shows_percentiles_ || declares_) add_or_null(Presence::kWithPercentiles, field, value);
  }

  // members() adds the fields within it.
  template <class Members>
  void group(const Field& field, const Members& members) {
    nest(field, {FieldType::kObject}, members);
  }

  // When fields are being declared, these two call members() regardless.
  template <class Members>
  void group_or_null(bool exists, const Field& field, const Members& members) {
    const FieldShape shape{FieldType::kObject, Presence::kMayBeNull};
    exists || declares_ ? nest(field, shape, members) : put(field, shape, nullptr);
  }

  template <class Members>
  void group_if(bool is_present, const Field& field, const Members& members) {
    if (is_present || declares_) nest(field, {FieldType::kObject, Presence::kMayBeAbsent}, members);
  }

  // members(item) adds the fields of one item.
  template <class Item, class Members>
  void list(const Field& field, const std::vector<Item>& items, const Members& members) {
    nest(field, {FieldType::kList}, [&] {
      if (declares_) return group({}, [&] { members(Item()); });
      for (const Item& item : items) group({}, [&] { members(item); });
    });
  }

  // A list of texts, each one of `choices`.
  void add_words(const Field& field, const std::vector<std::string_view>& words,
                 std::span<const std::string_view> choices) {
    nest(field, {FieldType::kList}, [&] {
      if (declares_) return add({.choices = choices}, std::string_view());
      for (const std::string_view word : words) add({}, word);
    });
  }

  // Whether it wants every field that there can be, and ignores the values.
  bool declares() const { return declares_; }

  void show_percentiles(bool are_shown) { shows_percentiles_ = are_shown; }

 protected:
  explicit FieldSink(bool declares = false) : declares_(declares) {}

  // The members of a tuple or a list have no names. A text is UTF-8 or else Latin-1, and a real is finite.
  virtual void put(const Field& field, FieldShape shape, const FieldValue& value) = 0;

  // If it returns true, the members follow, and then close().
  virtual bool open(const Field& field, FieldShape shape) = 0;
  virtual void close(FieldType type) = 0;

 private:
  template <class T>
  static constexpr FieldType type_of() {
    if (std::same_as<T, bool>) return FieldType::kFlag;
    if (std::unsigned_integral<T>) return FieldType::kCount;
    if (std::integral<T>) return FieldType::kInteger;
    if (std::floating_point<T>) return FieldType::kReal;
    return std::convertible_to<T, std::string_view> ? FieldType::kText : FieldType::kTuple;
  }

  static std::array<double, 2> members_of(Vec2 vector) { return {vector.x, vector.y}; }
  static std::array<double, 3> members_of(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
  template <class T, size_t kSize>
  static std::array<T, kSize> members_of(const std::array<T, kSize>& members) {
    return members;
  }

  template <class Members>
  void nest(const Field& field, FieldShape shape, const Members& members) {
    if (!open(field, shape)) return;
    members();
    close(shape.type);
  }

  template <class T>
  void add_or_null(Presence presence, const Field& field, const std::optional<T>& value) {
    value || declares_ ? add_as(presence, field, value.value_or(T()))
                       : put(field, {type_of<T>(), presence}, nullptr);
  }

  template <class T>
  void add_as(Presence presence, const Field& field, const T& value) {
    constexpr FieldType kType = type_of<T>();
    const FieldShape shape{kType, presence};
    if constexpr (kType == FieldType::kTuple) {
      nest(field, shape, [&] {
        for (const auto& member : members_of(value)) add({}, member);
      });
    } else if constexpr (kType == FieldType::kReal) {
      put(field, shape, is_finite(value) ? FieldValue(without_negative_zero(value)) : nullptr);
    } else if constexpr (kType == FieldType::kCount) {
      put(field, shape, uint64_t{value});
    } else {
      put(field, shape, value);
    }
  }

  bool declares_;
  bool shows_percentiles_ = false;
};

template <class T>
std::optional<T> only_if(bool is_defined, const T& value) {
  return is_defined ? std::optional(value) : std::nullopt;
}

// `names` are in the order of the enumerators.
template <class Enum>
std::optional<std::string_view> name_of(std::optional<Enum> value, std::span<const std::string_view> names) {
  return value ? std::optional(names[static_cast<size_t>(*value)]) : std::nullopt;
}

}  // namespace meshgauge
