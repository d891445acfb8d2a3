#include "io/xml/reader.h"

#include <expat.h>

#include <algorithm>

#include "core/limits.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::xml {

std::string_view Tag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (pair[0] == attribute) return pair[1];
  }
  return {};
}

std::string_view Tag::prefixed(std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return pair[1];
  }
  return {};
}

// An exception must not pass through the library.
template <class Work>
void Reader::guarded(void* self, const Work& work) noexcept {
  auto& reader = *static_cast<Reader*>(self);
  try {
    if (!reader.failure_) work(reader);
  } catch (...) {
    reader.failure_ = std::current_exception();
    XML_StopParser(reader.parser_, XML_FALSE);
  }
}

void Reader::set_handlers() {
  XML_SetUserData(parser_, this);
  XML_SetStartElementHandler(parser_, [](void* self, const char* name, const char** attributes) {
    guarded(self, [&](Reader& reader) {
      if (++reader.depth_ > limits::kNodeDepth)
        check_limit(reader.depth_, limits::kNodeDepth, "levels of XML nesting", reader.line());
      reader.end_of_start_tag_ =
          XML_GetCurrentByteIndex(reader.parser_) + XML_GetCurrentByteCount(reader.parser_);
      reader.open({name, attributes});
    });
  });
  XML_SetEndElementHandler(parser_, [](void* self, const char* /*name*/) {
    guarded(self, [](Reader& reader) {
      --reader.depth_;
      reader.close();
    });
  });
  XML_SetCharacterDataHandler(parser_, [](void* self, const char* text, int size) {
    guarded(self, [&](Reader& reader) { reader.take_text({text, static_cast<size_t>(size)}); });
  });
  // Defaults for attributes multiply a text just as entities do, and both are declared there.
  XML_SetStartDoctypeDeclHandler(parser_, [](void* self, const char*, const char*, const char*,
                                             int has_declarations) {
    guarded(self, [&](const Reader& reader) {
      if (has_declarations == 0) return;
      throw Error(ErrorCode::kUnsupported,
                  "the XML has a DOCTYPE that may declare entities, which are not expanded", reader.line());
    });
  });
  XML_SetSkippedEntityHandler(parser_, [](void* self, const char* name, int /*is_parameter*/) {
    guarded(self, [&](const Reader& reader) {
      throw Error(ErrorCode::kUnsupported, "the XML uses " + quote(name) + ", but entities are not expanded",
                  reader.line());
    });
  });
}

uint64_t Reader::line() const { return XML_GetCurrentLineNumber(parser_) + lines_passed_; }

Range Reader::tag_range() const {
  const uint64_t begin = XML_GetCurrentByteIndex(parser_) + bytes_passed_;
  return {begin, begin + XML_GetCurrentByteCount(parser_)};
}

void Reader::feed(std::string_view piece, bool is_last) {
  bytes_fed_ += piece.size();
  if (XML_Parse(parser_, piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0) == XML_STATUS_OK)
    return;
  if (failure_) std::rethrow_exception(failure_);
  const XML_Error code = XML_GetErrorCode(parser_);
  if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR) {
    throw Error(ErrorCode::kTruncated, "the XML is truncated", line());
  }
  if (depth_ == 0 && end_of_start_tag_ > 0) {
    throw Error(ErrorCode::kSyntax, "the XML is damaged: the file goes on after its document has ended",
                line());
  }
  throw Error(ErrorCode::kSyntax,
              std::string("the XML is damaged: ") + XML_ErrorString(code) +
                  (code == XML_ERROR_INVALID_TOKEN ? "; a name may hold a bare < or &" : ""),
              line());
}

void Reader::pass(std::string_view& text, size_t bytes) {
  lines_passed_ += count_line_feeds(text.substr(0, bytes));
  bytes_passed_ += bytes;
  text.remove_prefix(bytes);
}

void Reader::read(Stream& text, const char* encoding) {
  constexpr size_t kStep = kReadAheadStep;
  constexpr size_t kLongestSkimmed = 4096;
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(encoding),
                                                                            XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  parser_ = parser.get();
  set_handlers();
  HostBuffer<char> buffer(kLongestSkimmed + kStep + kTextPadding);
  std::string_view rest;
  bool is_skimming = false;
  for (bool has_ended = false; !has_ended;) {
    char* end = std::ranges::copy(rest, buffer.data()).out;
    const size_t count = text.read({end, kStep});
    has_ended = count < kStep;
    std::fill_n(end + count, kTextPadding, '\n');
    rest = {buffer.data(), end + count};
    // Generators leave blank lines before the declaration.
    if (bytes_fed_ == 0) pass(rest, std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    // What may be cut short waits for the next step.
    for (const size_t kept = has_ended ? 0 : kLongestSkimmed; rest.size() > kept;) {
      if (is_skimming) pass(rest, skim(rest));
      if (rest.size() <= kept) break;
      const size_t found = find_skimmable(rest);
      const size_t size = found == std::string_view::npos ? rest.size() - kept : found;
      feed(rest.substr(0, size), false);
      rest.remove_prefix(size);
      is_skimming = found != std::string_view::npos && end_of_start_tag_ == bytes_fed_;
    }
  }
  feed({}, true);
}

}  // namespace meshgauge::xml
