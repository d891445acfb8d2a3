// Standard output, standard error and the exit status.
#pragma once

#include <string>
#include <string_view>

#include "app/batch/outcome.h"
#include "report/json.h"

namespace meshgauge::cli {

bool output_is_terminal();

void print(std::string_view text);
void print_json(const Json& value);

// To standard error, as it is. A failure to write it is ignored.
void print_message(std::string_view text);

// "meshgauge: <text>".
void complain(std::string_view text);

// Prints the error record and its message.
Status report_failure(std::string_view path, const Error& error);

// Ends the process without destructors. Taking down a CUDA context step by step is slower than leaving it to
// the driver, and nothing else is left to do.
[[noreturn]] void leave(Status status);

}  // namespace meshgauge::cli
