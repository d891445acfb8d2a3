#pragma once

#include <string>
#include <string_view>

namespace meshgauge {

// The name of a zip's member in UTF-8. `unicode_path` is the body of its extra field 0x7075, or empty.
std::string decoded_zip_name(std::string_view stored, std::string_view unicode_path);

}  // namespace meshgauge
