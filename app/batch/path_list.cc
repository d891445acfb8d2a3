#include "app/batch/path_list.h"

#include <unistd.h>

#include <ranges>

#include "io/bytes/encoding.h"
#include "io/text.h"

namespace meshgauge {
namespace {

// As people type or paste them: with any line ends, and blanks around a name unless they are part of it.
std::vector<std::string> lines_of_list(std::string_view text) {
  if (text.find('\0') != std::string::npos) {
    throw Error(ErrorCode::kUsage, "the list of files holds NUL bytes; add -0");
  }
  std::vector<std::string> paths;
  for (text = without_padding(text); !text.empty();) {
    const std::string line(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string_view bare = trimmed(line);
    const bool has_own_blanks = bare != line && access(line.c_str(), F_OK) == 0;
    paths.emplace_back(has_own_blanks ? line : bare);
  }
  return paths;
}

}  // namespace

std::vector<std::string> read_path_list(const std::string& list, bool nul_separated) {
  std::string text;
  try {
    Source source = Source::open(list);
    if (!nul_separated) normalize_encoding(source, source.peek(0, 64));
    text = source.peek(0, source.size());
  } catch (const Error& error) {
    throw Error(error.code(), printable(list) + ": " + error.what());
  }
  if (!nul_separated) return lines_of_list(text);
  std::vector<std::string> paths;
  for (const auto path : std::views::split(text, '\0')) paths.emplace_back(path.begin(), path.end());
  return paths;
}

}  // namespace meshgauge
