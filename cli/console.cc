#include "cli/console.h"

#include <unistd.h>

#include <cstdio>

#include "io/bytes/output_file.h"
#include "io/wording.h"

namespace meshgauge::cli {

bool output_is_terminal() { return isatty(STDOUT_FILENO) == 1; }

void print(std::string_view text) { write_all(STDOUT_FILENO, text, "standard output"); }

void print_json(const Json& value) { print(json_text(value, output_is_terminal())); }

void print_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void complain(std::string_view text) { print_message("meshgauge: " + std::string(text) + '\n'); }

Status report_failure(std::string_view path, const Error& error) {
  print(json_text(Report::of_failure(std::string(path), error), output_is_terminal()));
  print_message(describe_error(path, error) + '\n');
  return Status::kTrouble;
}

void leave(Status status) { _exit(static_cast<int>(status)); }

}  // namespace meshgauge::cli
