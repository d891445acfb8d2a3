#include "cli/page/page_file.h"

namespace meshgauge::cli {
namespace {

constexpr std::string_view kHead =
#include "cli/page/head.inc"
    ;
constexpr std::string_view kStyle =
#include "cli/page/style.inc"
    ;
constexpr std::string_view kCommonScript =
#include "cli/page/common_script.inc"
    ;

// No name can close the script element, or open a comment in it.
void append_json(std::string& text, const Json& value) {
  for (const char letter : value.dump()) letter == '<' ? text.append("\\u003c") : text.append(1, letter);
}

}  // namespace

PageFile::PageFile(const std::string& path, std::string_view body, std::string_view script)
    : file_(path), script_(script) {
  text_.append(kHead).append("<style>\n").append(kStyle).append("</style>\n").append(body);
  text_ += R"(<script type="application/json" id="data">{)";
}

void PageFile::end_list() { text_ += list_.empty() ? "" : "],"; }

void PageFile::add(std::string_view list, const Json& item) {
  if (list != list_) {
    end_list();
    text_ += '"' + (list_ = list) + "\":[\n";
  } else {
    text_ += ",\n";
  }
  append_json(text_, item);
  if (text_.size() > size_t{1} << 20) file_.write(std::exchange(text_, {}));
}

void PageFile::commit(const Json& members) {
  end_list();
  std::string object;
  append_json(object, members);
  text_.append(object, 1)
      .append("</script>\n<script>\n")
      .append(kCommonScript)
      .append(script_)
      .append("</script>\n</html>\n");
  file_.write(text_);
  file_.commit();
}

std::string base64_of(std::string_view bytes) {
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t byte = 0; byte < three.size(); ++byte)
      bits |= uint32_t{static_cast<uint8_t>(three[byte])} << (16 - 8 * byte);
    for (size_t letter = 0; letter < 4; ++letter)
      text += letter <= three.size() ? kLetters[bits >> (18 - 6 * letter) & 63] : '=';
  }
  return text;
}

}  // namespace meshgauge::cli
