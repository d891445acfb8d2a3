#include "io/number.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/meshes.h"

namespace meshgauge::testing {
namespace {

SpelledNumber read(const std::string& text) {
  return read_number((text + std::string(kTextPadding, '\n')).c_str(), number_tables());
}

::testing::AssertionResult matches_strtod(const std::string& text) {
  const SpelledNumber number = read(text);
  if (number.spelling == Spelling::kNumber &&
      bits_as<uint64_t>(number.value) == bits_as<uint64_t>(std::strtod(text.c_str(), nullptr))) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << text << " gave " << fmt::format("{}", number.value);
}

TEST(Numbers, HardCasesRoundAsStrtodDoes) {
  for (const char* text :
       {"9007199254740993", "9007199254740992.999999999999999999", "9007199254740993.000000000000000001",
        "1e23", "-0", "+.5", "5.", "2.2250738585072011e-308", "4.9e-324", "1e-400", "1.7976931348623159e308",
        "0e999999999999", "1e0000000000001", "0.000000000000000000000000000000", "0.50000000000000000000",
        "18446744073709551616", "99999999999999999999e-20"}) {
    EXPECT_TRUE(matches_strtod(text));
  }
}

TEST(Numbers, RandomDigitsAndNearTiesRoundAsStrtodDoes) {
  Random random(1);
  for (int round = 0; round < 100'000; ++round) {
    std::string digits;
    for (size_t left = 1 + below(random, 24); left > 0; --left) {
      digits += static_cast<char>('0' + below(random, 10));
    }
    digits.insert(below(random, digits.size() + 1), ".");
    ASSERT_TRUE(matches_strtod(digits));
    ASSERT_TRUE(matches_strtod(fmt::format("-{}e{}", digits, static_cast<int>(below(random, 660)) - 340)));
    const double value = std::ldexp(between(random, 1, 2), static_cast<int>(below(random, 160)) - 80);
    const long double tie = (static_cast<long double>(value) + std::nextafter(value, kInfinity)) / 2;
    ASSERT_TRUE(matches_strtod(fmt::format("{:.{}e}", tie, 15 + below(random, 12))));
  }
}

TEST(Numbers, ThoseThatExportersPrintNeedNoHost) {
  Random random(2);
  for (int round = 0; round < 50'000; ++round) {
    const double value = std::ldexp(between(random, -1, 1), static_cast<int>(below(random, 200)) - 170);
    for (const std::string& text :
         {fmt::format("{:.17g}", value), fmt::format("{:.18e}", value), fmt::format("{:.25g}", value)}) {
      double found = 0;
      ASSERT_NE(read_plain_number((text + std::string(kTextPadding, '\n')).c_str(), number_tables(), found),
                nullptr)
          << text;
      ASSERT_EQ(found, value);
    }
  }
}

TEST(Numbers, RareSpellings) {
  for (const auto& [text, value] : {std::pair{"1.5D+02", 150.0},
                                    {"0x1.8p1", 3},
                                    {"2.5f", 2.5},
                                    {"-0,25", -0.25},
                                    {"3#note", 3},
                                    {"-1.#INF", -kInfinity}}) {
    EXPECT_EQ(read(text).value, value) << text;
  }
  for (const char* text : {"nan", "-nan(ind)", "1.#QNAN0", "-1.#IND"}) {
    EXPECT_TRUE(std::isnan(read(text).value) && read(text).spelling == Spelling::kNumber) << text;
  }
  for (const char* text :
       {"-", ".", "e5", "1e+", "--1", "-+1", "1.2.3", "1,2,3", "1,", "1,2.5", "1x", "0x"}) {
    EXPECT_EQ(read(text).spelling, Spelling::kNotANumber) << text;
  }
}

}  // namespace
}  // namespace meshgauge::testing
