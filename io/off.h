#pragma once

#include <string_view>

namespace meshgauge {

// Whether `word` starts with [ST][C][N][4][n]OFF, with the first three in any order, and goes on with nothing
// but a count.
bool is_off_keyword(std::string_view word);

}  // namespace meshgauge
