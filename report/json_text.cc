#include <fmt/compile.h>

#include "report/json.h"

namespace meshgauge {
namespace {

// JSON lets DEL and the C1 controls through, and some terminals act on them.
std::string with_controls_escaped(std::string json) {
  if (json.find_first_of("\x7F\xC2") == std::string::npos) return json;
  std::string safe;
  for (size_t at = 0; at < json.size(); ++at) {
    const bool is_c1 = json[at] == '\xC2' && static_cast<uint8_t>(json[at + 1]) < 0xA0;
    if (is_c1) ++at;
    if (is_c1 || json[at] == '\x7F') {
      safe += fmt::format("\\u{:04x}", static_cast<uint8_t>(json[at]));
    } else {
      safe += json[at];
    }
  }
  return safe;
}

// Lays a record out as the JSON library does a tree.
class JsonPrinter final : public FieldSink {
 public:
  JsonPrinter(std::string& text, bool indented) : text_(text), indented_(indented) {}

 private:
  void put(const Field& field, FieldShape /*shape*/, const FieldValue& value) override {
    begin(field);
    std::visit([this](auto each) { append(each); }, value);
  }

  bool open(const Field& field, FieldShape shape) override {
    begin(field);
    text_ += shape.type == FieldType::kObject ? '{' : '[';
    ++depth_;
    is_first_ = true;
    return true;
  }

  void close(FieldType type) override {
    --depth_;
    if (!std::exchange(is_first_, false)) break_line();
    text_ += type == FieldType::kObject ? '}' : ']';
  }

  void begin(const Field& field) {
    if (!std::exchange(is_first_, false)) text_ += ',';
    if (depth_ > 0) break_line();
    if (!field.name.empty()) (text_ += '"').append(field.name).append(indented_ ? "\": " : "\":");
  }

  void break_line() {
    if (indented_) (text_ += '\n').append(2 * depth_, ' ');
  }

  void append(std::nullptr_t) { text_ += "null"; }
  void append(std::integral auto value) { text_ += fmt::format(FMT_COMPILE("{}"), value); }
  void append(std::string_view value) { text_ += with_controls_escaped(json_of(value).dump()); }

  // The fewest digits that read back exactly. A whole number keeps a decimal point, so that it stays a real.
  void append(double value) {
    const size_t start = text_.size();
    fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{}"), value);
    if (text_.find_first_of(".e", start) == std::string::npos) text_ += ".0";
  }

  std::string& text_;
  bool indented_;
  size_t depth_ = 0;
  bool is_first_ = true;
};

}  // namespace

std::string json_text(const Report& report, bool indented) {
  // Growing would copy it, and room that stays untouched costs no memory.
  constexpr size_t kUsualBytes = 2560;
  constexpr size_t kBytesPerPart = 256;
  std::string text;
  text.reserve(kUsualBytes + kBytesPerPart * report.parts.size());
  JsonPrinter printer(text, indented);
  describe_record(report, printer);
  text += '\n';
  return text;
}

std::string json_text(const Json& value, bool indented) {
  return with_controls_escaped(value.dump(indented ? 2 : -1) + '\n');
}

}  // namespace meshgauge
