#include "cli/resume_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"

namespace meshgauge::cli {
namespace {

// These choose the files, where results go or how fast they come, and change no result. Any other option
// counts, so a new one is safe without a word here.
constexpr auto kOptionsOfTheRun = std::to_array<std::string_view>(
    {"--archives", "--baseline", "--block-size", "--device", "--exclude", "--files-from", "--include",
     "--junit", "--memory", "--null", "--output", "--progress", "--resume", "--shard", "--threads"});

}  // namespace

ResumeSettings resume_settings(const CLI::App& parser, bool resumes) {
  std::string text = parser.get_name();
  for (const CLI::Option* option : parser.get_options()) {
    const std::string name = option->get_name();
    if (option->count() == 0 || option->get_positional() || std::ranges::count(kOptionsOfTheRun, name) > 0)
      continue;
    for (const std::string& value : option->results()) text += fmt::format("{0}{1}{0}{2}", '\0', name, value);
  }
  return {.resumes = resumes, .options = checksum_of(text), .notify = complain};
}

}  // namespace meshgauge::cli
