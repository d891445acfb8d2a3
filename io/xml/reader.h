// XML through expat. Elements are known by their local names. A document that declares entities is refused.
#pragma once

#include <optional>
#include <string_view>

#include "io/bytes/stream.h"

struct XML_ParserStruct;

namespace meshgauge::xml {

inline std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

// Bytes of the document.
struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;
};

struct Tag {
  std::string_view name;  // With its prefix.
  const char** attributes;

  // Empty if it has none of that name.
  std::string_view operator[](std::string_view attribute) const;

  // The same, with any prefix.
  std::string_view prefixed(std::string_view attribute) const;
};

class Reader {
 public:
  virtual ~Reader() = default;

  // `encoding` overrides what the document declares. It may be null.
  void read(Stream& text, const char* encoding = nullptr);

 protected:
  virtual void open(const Tag& tag) = 0;
  virtual void close() = 0;
  virtual void take_text(std::string_view text) = 0;

  // A short cut past expat, for long lists. It is offered the padded text after a start tag, and returns how
  // much of it were whole elements or characters that it has read.
  virtual size_t skim(std::string_view /*text*/) { return 0; }

  // The first place in the text at which skimming may pay, or npos.
  virtual size_t find_skimmable(std::string_view /*text*/) const { return std::string_view::npos; }

  uint64_t line() const;

  // Of the tag that open() or close() is told of. The end of <a/> is empty.
  Range tag_range() const;

 private:
  template <class Work>
  static void guarded(void* self, const Work& work) noexcept;
  void set_handlers();
  void feed(std::string_view piece, bool is_last);
  void pass(std::string_view& text, size_t bytes);

  XML_ParserStruct* parser_ = nullptr;
  std::exception_ptr failure_;
  uint64_t depth_ = 0;
  uint64_t bytes_fed_ = 0;
  uint64_t end_of_start_tag_ = 0;
  uint64_t lines_passed_ = 0;  // These two expat hasn't seen.
  uint64_t bytes_passed_ = 0;
};

}  // namespace meshgauge::xml
