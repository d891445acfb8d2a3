// From bytes to text of a known format.
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

TEST(Formats, NoTwoClaimOneFileOrExtension) {
  for (const auto& [name, bytes] : sample_files()) {
    const std::string head = bytes.substr(0, 4096);
    const auto claims = [&](const Format* format) {
      return format->recognises != nullptr && format->recognises(head);
    };
    EXPECT_LE(std::ranges::count_if(all_formats(), claims), 1) << name;
  }
  for (const Format* format : all_formats()) {
    EXPECT_EQ(format_named(format->name), format);
    const bool is_available = format->is_available == nullptr || format->is_available();
    std::istringstream extensions{std::string(format->extensions)};
    for (std::string extension; extensions >> extension;)
      EXPECT_EQ(format_of_name("a" + extension + ".GZ"), is_available ? format : nullptr);
  }
}

// A zip's directory may name any offset. It takes UBSan to see a pointer wrap.
TEST(Sources, APeekFarPastTheEndIsEmpty) {
  const Input input = input_of("v 1 2 3\n");
  EXPECT_EQ(input.source.peek(6, 56), "3\n");
  EXPECT_EQ(input.source.peek(UINT64_MAX - 100, 56), "");
}

template <class Unit>
std::string content_of(const std::basic_string<Unit>& units) {
  const Input input = input_of({reinterpret_cast<const char*>(units.data()), units.size() * sizeof(Unit)});
  return input.source.peek(0, input.source.size());
}

TEST(Encoding, APairOfSurrogatesIsOneCharacterWhereverItLies) {
  for (size_t blanks = 32'760; blanks < 32'770; ++blanks) {
    EXPECT_EQ(content_of(u"\uFEFFo " + std::u16string(blanks, ' ') + u"\U0001F600\n"),
              "o " + std::string(blanks, ' ') + "\xF0\x9F\x98\x80\n");
  }
}

TEST(Encoding, APairOfSurrogatesIsOneCharacterInUtf32Too) {
  EXPECT_EQ(content_of(std::u32string{0xFEFF, 'o', ' ', 0xD83D, 0xDE00}), "o \xF0\x9F\x98\x80");
}

TEST(Encoding, WhatIsNoCharacterCostsOnlyItself) {
  const std::string expected = "o \xEF\xBF\xBD\nv \xEF\xBF\xBD\xEF\xBF\xBD";
  EXPECT_EQ(content_of(std::u16string{0xFEFF, 'o', ' ', 0xD83D, '\n', 'v', ' ', 0xDE00, 0xDE00, 0xD83D}),
            expected);
  EXPECT_EQ(content_of(std::u32string{0xFEFF, 'o', ' ', 0xD83D, '\n', 'v', ' ', 0x110000, 0xFFFFFFFF}),
            expected);
}

}  // namespace
}  // namespace meshgauge::testing
