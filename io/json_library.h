// nlohmann-json, made to survive a lack of memory. Include this, never the library's own header.
//
// To destroy an array or an object without recursion, the library allocates a list of its members. If that
// fails, as it does while std::bad_alloc unwinds the stack, the process aborts. Nothing here nests deeper
// than limits::kJsonDepth, so plain recursion is safe, and it needs no memory.
#pragma once

#include <nlohmann/json.hpp>

namespace meshgauge {

template <class Value>
void free_json_value(Value& value, nlohmann::json::value_t type) noexcept {
  using enum nlohmann::json::value_t;
  if (type == object) delete value.object;
  if (type == array) delete value.array;
  if (type == string) delete value.string;
  if (type == binary) delete value.binary;
}

}  // namespace meshgauge

template <>
inline void nlohmann::json::json_value::destroy(value_t t) {
  meshgauge::free_json_value(*this, t);
}

template <>
inline void nlohmann::ordered_json::json_value::destroy(value_t t) {
  meshgauge::free_json_value(*this, t);
}
