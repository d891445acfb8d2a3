// Reads options as the command line spells them, for every front end.
#pragma once

#include <CLI/CLI.hpp>

namespace meshgauge {

std::string describe_usage_error(const CLI::App& parser, const CLI::ParseError& error);

// For a library's caller. declare(parser) adds the options that are allowed. Throws a usage error.
void parse_arguments(std::vector<std::string> arguments, const std::function<void(CLI::App&)>& declare);

}  // namespace meshgauge
