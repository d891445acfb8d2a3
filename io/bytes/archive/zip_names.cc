#include "io/bytes/archive/zip_names.h"

#include <utf8.h>

#include <cstring>

#include "io/bytes/compression.h"
#include "io/text.h"

namespace meshgauge {
namespace {

// From 0x80 on. iconv would need glibc's gconv modules, which small containers lack.
constexpr std::u32string_view kCodePage437 =
    U"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒ"
    U"áíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
    U"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
    U"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";
static_assert(kCodePage437.size() == 0x80);

std::string from_code_page_437(std::string_view stored) {
  std::string name;
  bool follows_high_byte = false;
  for (const char each : stored) {
    const auto byte = static_cast<uint8_t>(each);
    // If the name is really in Shift-JIS or its like, this backslash is half a letter, and parts no folders.
    const char32_t ascii = each == '\\' && follows_high_byte ? U'＼' : byte;
    follows_high_byte = byte >= 0x80;
    utf8::append(follows_high_byte ? kCodePage437[byte - 0x80] : ascii, name);
  }
  return name;
}

}  // namespace

std::string decoded_zip_name(std::string_view stored, std::string_view unicode_path) {
  // The field has a version, a checksum of the stored name, and the name. A program that renames a member
  // without knowing the field leaves it stale.
  constexpr size_t kNameOffset = 5;
  if (unicode_path.size() > kNameOffset && unicode_path[0] == 1) {
    uint32_t crc = 0;
    std::memcpy(&crc, &unicode_path[1], sizeof crc);
    const std::string_view name = unicode_path.substr(kNameOffset);
    if (crc == extend_crc(0, stored) && is_utf8(name)) return std::string(name);
  }
  // The flag for UTF-8 can't decide, since macOS and Info-ZIP write that without it.
  return is_utf8(stored) ? std::string(stored) : from_code_page_437(stored);
}

}  // namespace meshgauge
