#pragma once

#include <string>
#include <vector>

namespace meshgauge {

// The paths in the file of --files-from. Some may be empty.
std::vector<std::string> read_path_list(const std::string& list, bool nul_separated);

}  // namespace meshgauge
