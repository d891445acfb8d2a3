#include "app/options/parse.h"

#include "core/error.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

std::string describe_extra(const CLI::App& parser, const std::string& extra) {
  if (!extra.starts_with('-')) return quote(extra) + " is one argument too many";
  std::vector<std::string> names;
  for (const CLI::Option* option : parser.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return unknown_name("option", extra.substr(0, extra.find('=')),
                      std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace

std::string describe_usage_error(const CLI::App& parser, const CLI::ParseError& error) {
  // A misspelt option also makes others seem missing, so it comes first.
  for (const std::string& extra : parser.remaining()) {
    if (extra != "--") return describe_extra(parser, extra);
  }
  const std::string message = printable(error.what());
  return message.ends_with(" missing") ? message.substr(0, message.find(':')) + " needs a value" : message;
}

void parse_arguments(std::vector<std::string> arguments, const std::function<void(CLI::App&)>& declare) {
  CLI::App parser;
  parser.set_help_flag();
  declare(parser);
  // On a command line the last value wins, but here it would be the last item of a list.
  for (CLI::Option* option : parser.get_options()) {
    if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeLast)
      option->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  }
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  try {
    parser.parse(arguments);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::kUsage, describe_usage_error(parser, error));
  }
}

}  // namespace meshgauge
