#include "report/saved_reports.h"

#include <algorithm>

#include "core/limits.h"
#include "io/bytes/compression.h"
#include "io/bytes/encoding.h"
#include "io/json_nesting.h"
#include "io/scan.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

// Finds the outermost objects of a text that comes in pieces, so that only one is in memory at a time.
class ObjectSplitter {
 public:
  explicit ObjectSplitter(const std::function<void(const SavedReport&)>& take) : take_(take) {}

  void feed(std::string_view piece) {
    for (const char letter : piece) {
      if (nesting_.depth > 0 || letter == '{') {
        add(letter);
      } else if (!is_space(letter) && !is_padding(letter) && letter != '[' && letter != ']' &&
                 letter != ',') {
        throw Error(ErrorCode::kSyntax, "this is not the JSON that 'meshgauge stats' writes", line_);
      } else {
        before_ += letter;
      }
      if (letter == '\n') ++line_;
    }
  }

  Line unfinished_line() const { return nesting_.depth > 0 ? Line(first_line_) : std::nullopt; }

 private:
  void add(char letter) {
    if (nesting_.depth == 0) first_line_ = line_;
    text_ += letter;
    if (nesting_.in_string && letter == '\n') {
      throw Error(ErrorCode::kSyntax, "a record is not valid JSON", line_);
    }
    nesting_.pass(letter);
    check_limit(nesting_.depth, limits::kJsonDepth, "levels of JSON nesting", line_);
    if (nesting_.depth == 0) finish();
  }

  void finish() {
    Json record = parse_without_parts(text_);
    if (record.is_discarded()) throw Error(ErrorCode::kSyntax, "a record is not valid JSON", first_line_);
    const Json::json_pointer path("/file/path");
    if (!record.contains(path) || !record[path].is_string()) {
      throw Error(ErrorCode::kSyntax, "a record has no file.path, so it is no report of one mesh",
                  first_line_);
    }
    if (record.value("schema", Json(kSchemaVersion)) != kSchemaVersion) {
      throw Error(ErrorCode::kUnsupported, "a record has a schema that this version doesn't know",
                  first_line_);
    }
    try {
      take_({std::move(record), std::exchange(text_, {}), std::exchange(before_, {})});
    } catch (const Error& error) {
      throw Error(error.code(), error.what(), first_line_);
    } catch (const Json::exception&) {
      throw Error(ErrorCode::kSyntax, "a record has a value of the wrong type", first_line_);
    }
  }

  const std::function<void(const SavedReport&)>& take_;
  std::string before_;
  std::string text_;
  uint64_t line_ = 1;
  uint64_t first_line_ = 1;
  JsonNesting nesting_;
};

}  // namespace

// The library's own way to leave a member out, a callback, takes quadratic time over a list of objects.
Json parse_without_parts(std::string_view text) {
  constexpr std::string_view kKey = R"("parts")";
  JsonNesting nesting;
  std::string kept;
  bool follows_key = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool was_within = nesting.depth > 1;
    if (nesting.depth == 1 && !nesting.in_string && text[at] == '"') {
      follows_key = text.substr(at).starts_with(kKey);
    }
    nesting.pass(text[at]);
    if (nesting.depth > limits::kJsonDepth) return Json::value_t::discarded;
    if (!follows_key || !was_within || nesting.depth == 1) kept += text[at];
  }
  return Json::parse(kept, nullptr, false);
}

void read_saved_reports(const std::string& path, bool allow_truncated_end, const Notify& notify,
                        const std::function<void(const SavedReport&)>& take) {
  constexpr size_t kStep = size_t{1} << 16;
  try {
    Source source = Source::open(path);
    if (allow_truncated_end) source.allow_growth();
    if (compression_of(source.peek(0, kCompressionMarkBytes))) {
      const std::shared_ptr<Stream> content = decompressing(stream_of(source));
      source = content->hold_rest();
      for (const Warning& each : content->warnings().sorted()) notify(printable(path) + ": " + each.message);
    }
    normalize_encoding(source, source.peek(0, 64));
    ObjectSplitter splitter(take);
    for (uint64_t offset = 0; offset < source.size(); offset += kStep) {
      splitter.feed(source.peek(offset, kStep));
    }
    if (const Line line = splitter.unfinished_line()) {
      if (!allow_truncated_end) throw Error(ErrorCode::kTruncated, "the last record is cut short", line);
      notify(describe_error(path,
                            {ErrorCode::kTruncated, "the last record is cut short, and was left out", line}));
    }
  } catch (...) {
    const Error error = current_error();
    throw Error(error.code(), describe_error(path, error));
  }
}

}  // namespace meshgauge
