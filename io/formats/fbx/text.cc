// A record is `Name: value, value { records }`, over any number of lines. A semicolon starts a comment.
#include "io/text.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "io/faults.h"
#include "io/formats/fbx/document.h"
#include "io/number.h"

namespace meshgauge::fbx {
namespace {

bool ends_word(char letter) {
  return is_space(letter) || letter == ',' || letter == ';' || letter == '{' || letter == '}' ||
         letter == '"';
}

const char* end_of_line(const char* at) {
  while (!is_line_end(*at)) ++at;
  return at;
}

// Takes the next of `values`, with its quotes if it has any. Empty at the end.
std::string_view take_word(std::string_view& values) {
  const char* at = values.begin();
  while (at < values.end() && (is_space(*at) || *at == ',' || *at == ';'))
    at = *at == ';' ? end_of_line(at) : at + 1;
  at = std::min(at, values.end());
  const bool is_quoted = at < values.end() && *at == '"';
  const char* end =
      is_quoted ? std::find(at + 1, values.end(), '"') : std::find_if(at, values.end(), ends_word);
  if (is_quoted && end < values.end()) ++end;
  values = {end, values.end()};
  return {at, end};
}

std::optional<double> number_in(std::string_view word) {
  double value = 0;
  if (read_plain_number(word.data(), number_tables(), value) == word.end()) return value;
  if (word.starts_with('"')) return std::nullopt;
  const std::string padded = std::string(word).append(kTextPadding, '\n');
  const SpelledNumber rare = read_rare_number(padded.data());
  return rare.spelling == Spelling::kNumber && rare.end == &padded[word.size()] ? std::optional(rare.value)
                                                                                : std::nullopt;
}

class TextDocument final : public Document {
 public:
  explicit TextDocument(const Source& source) : Document(source) {
    std::vector<Record*> path{&root_};
    Record* open = nullptr;  // Whose values are being passed.
    const auto end_values = [&](const char* end) {
      if (open != nullptr) open->values = {open->values.data(), end};
    };
    const char* word_floor = bytes().begin();
    for (const char* at = next_mark(bytes().begin()); at < bytes().end();
         word_floor = ++at, at = next_mark(at)) {
      if (*at == ':') {
        const char* name = at;
        while (name > word_floor && !ends_word(name[-1])) --name;
        end_values(name);
        count_record(static_cast<int>(path.size()));
        open = &path.back()->children.emplace_back(Record{{name, at}, {at + 1, at + 1}});
        continue;
      }
      end_values(at);
      if (*at == '{' ? open == nullptr : path.size() == 1) {
        throw Error(ErrorCode::kSyntax, fmt::format("a '{}' of the FBX belongs to no record", *at),
                    line_at(at));
      }
      *at == '{' ? path.push_back(open) : path.pop_back();
      open = nullptr;
    }
    end_values(bytes().end());
    if (path.size() > 1) {
      throw Error(ErrorCode::kTruncated, "the FBX is truncated within " + quote(path.back()->name),
                  line_at(bytes().end()));
    }
  }

  Values values(const Record& record) const override {
    Values found;
    std::string_view rest = record.values;
    for (Value& value : found) {
      const std::string_view word = take_word(rest);
      if (word.empty()) break;
      value = word.starts_with('"') ? Value{.text = std::string(word.substr(1, word.size() - 2))}
                                    : Value{number_in(word), std::string(word)};
    }
    return found;
  }

  // From version 7 on, an array is written as `*count { a: values }`.
  HostBuffer<double> numbers(const Record& record) const override {
    std::string_view rest = record.values;
    const std::string_view first = take_word(rest);
    const bool is_counted = first.starts_with('*');
    rest = is_counted ? record.child("a").values : record.values;
    HostBuffer<double> found;
    for (std::string_view word; !(word = take_word(rest)).empty();) {
      const std::optional<double> number = number_in(word);
      if (!number) throw not_a_number(word, line_at(word.data()));
      found.push_back(*number);
    }
    if (is_counted && first.substr(1) != fmt::to_string(found.size())) {
      const bool has_too_many =
          number_in(first.substr(1)).value_or(kInfinity) < static_cast<double>(found.size());
      throw Error(
          ErrorCode::kCorrupt,
          fmt::format("the array {} counts {} numbers, but holds {}{}", quote(record.name),
                      printable(first.substr(1, 30)), found.size(), has_too_many ? kDecimalCommaHint : ""),
          line_of(record));
    }
    return found;
  }

  bool may_have_decimal_commas(const Record& record) const override {
    return record.values.find_first_of("*.") == std::string_view::npos;
  }

  Line line_of(const Record& record) const override {
    return record.exists() ? line_at(record.name.data()) : Line();
  }

  std::string_view own_name(std::string_view full_name) const override {
    const size_t mark = full_name.find("::");
    return mark == std::string_view::npos ? full_name : full_name.substr(mark + 2);
  }

 private:
  uint64_t line_at(const char* at) const { return count_line_feeds({bytes().begin(), at}) + 1; }

  // The next colon or brace outside texts and comments, or the end.
  const char* next_mark(const char* at) const {
    for (const char* end = bytes().end(); at < end; ++at) {
      if (*at == ':' || *at == '{' || *at == '}') return at;
      if (*at == ';') at = end_of_line(at);
      if (*at != '"') continue;
      const char* opening = std::exchange(at, std::find(at + 1, end, '"'));
      if (at == end)
        throw Error(ErrorCode::kTruncated, "the FBX is truncated within a text in quotes", line_at(opening));
    }
    return bytes().end();
  }
};

}  // namespace

std::unique_ptr<Document> read_text(const Source& source) {
  auto document = std::make_unique<TextDocument>(source);
  const Record& version = document->root().child("FBXHeaderExtension").child("FBXVersion");
  if (version.exists()) check_version(document->values(version)[0].number.value_or(0));
  return document;
}

}  // namespace meshgauge::fbx
