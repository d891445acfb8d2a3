// An FBX file is a tree of records, each with a name and a list of values, in binary or in text.
#pragma once

#include <ranges>
#include <vector>

#include "io/bytes/source.h"

namespace meshgauge::fbx {

struct Record {
  std::string_view name;
  std::string_view values;  // As they are stored. They are decoded when they are asked for.
  std::vector<Record> children;

  bool exists() const { return !name.empty(); }

  // The first of that name, or else one that is empty and doesn't exist.
  const Record& child(std::string_view child_name) const;

  auto all(std::string_view child_name) const {
    return std::views::filter(children, [child_name](const Record& each) { return each.name == child_name; });
  }
};

// A number or a text.
struct Value {
  std::optional<double> number;
  std::string
      text;  // A whole number has its digits here too, since ids have more of them than a double holds.
};

class Document {
 public:
  virtual ~Document() = default;

  const Record& root() const { return root_; }

  // Its first few. Those that it lacks are empty.
  using Values = std::array<Value, 8>;
  virtual Values values(const Record& record) const = 0;

  // All its numbers, whether they are one array or separate values.
  virtual HostBuffer<double> numbers(const Record& record) const = 0;

  // Whether it is an array in text that has no count to check it against, and no decimal point.
  virtual bool may_have_decimal_commas(const Record& /*record*/) const { return false; }

  virtual Line line_of(const Record& record) const = 0;

  // From an object's full name, which also has its class.
  virtual std::string_view own_name(std::string_view full_name) const = 0;

 protected:
  explicit Document(const Source& source) : bytes_(source.read_all()) {}

  std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }
  void count_record(int depth, Line line = {});

  Record root_;

 private:
  HostBuffer<char> bytes_;
  uint64_t records_ = 0;
};

inline constexpr std::string_view kBinaryMark = "Kaydara FBX Binary";

// The end of a message about too many numbers.
inline constexpr const char* kDecimalCommaHint =
    "; it may have been written with decimal commas, which can't be told from the commas between numbers. "
    "Export it as a binary FBX";

std::unique_ptr<Document> read_binary(const Source& source);
std::unique_ptr<Document> read_text(const Source& source);

// Throws for one before FBX 6.
void check_version(double version);

}  // namespace meshgauge::fbx
