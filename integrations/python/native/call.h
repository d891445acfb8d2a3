// What the Python package asks of the program. Nothing behind this header knows of Python.
#pragma once

#include "app/options/option_kinds.h"
#include "app/options/parse.h"
#include "report/json.h"

namespace meshgauge::python {

// Something that Python holds between calls.
class Held {
 public:
  virtual ~Held() = default;
};

// Python has checked its type, shape and alignment.
struct Array {
  StridedRows rows;
  size_t count;
  int gpu;  // -1 for the host.
};

struct Call {
  std::vector<Held*> held;
  std::vector<Array> arrays;
  std::vector<std::string> words;  // Options as the command line spells them, so that they mean the same.

  // bind(parser) declares those that are allowed.
  void parse(const std::function<void(CLI::App&)>& bind) const { parse_arguments(words, bind); }

  // Each mesh has two, its vertices and its triangles.
  StridedView arrays_of_mesh(size_t mesh) const;

  template <class Kind>
  Kind& held_at(size_t index) const {
    return dynamic_cast<Kind&>(*held.at(index));
  }
};

struct Reply {
  Reply(const Json& value = nullptr,
        std::unique_ptr<Held> object = nullptr)  // NOLINT(google-explicit-constructor)
      : json(json_text(value)), made(std::move(object)) {}

  std::string json;
  std::unique_ptr<Held> made;
};

// To standard error, as the command would.
void print_notice(const std::string& message);

#define MG_EACH_OPERATION(ROW) \
  ROW(load)                    \
  ROW(from_arrays)             \
  ROW(hash_arrays)             \
  ROW(stream_of_gpu)           \
  ROW(copy_to)                 \
  ROW(measure)                 \
  ROW(measure_arrays)          \
  ROW(inspect)                 \
  ROW(compare)                 \
  ROW(duplicates)              \
  ROW(render)                  \
  ROW(views)                   \
  ROW(repair)                  \
  ROW(simplify)                \
  ROW(collision)               \
  ROW(save_robot)              \
  ROW(save)                    \
  ROW(save_repaired)           \
  ROW(plan_points)             \
  ROW(evaluate_points)         \
  ROW(start_reports)           \
  ROW(next_report)

#define MG_DECLARE_OPERATION(name) Reply name(const Call& call);
MG_EACH_OPERATION(MG_DECLARE_OPERATION)
#undef MG_DECLARE_OPERATION

}  // namespace meshgauge::python
