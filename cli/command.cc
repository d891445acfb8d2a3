#include "cli/command.h"

#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "app/options/option_kinds.h"
#include "app/options/parse.h"
#include "cli/help.h"
#include "core/list_macros.h"
#include "core/memory_budget.h"
#include "core/version.h"
#include "io/format.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge::cli {
namespace {

constexpr std::array kCommands{MG_EACH_COMMAND(MG_ADDRESS_OF)};

std::optional<uint64_t> read_memory(std::string_view text) {
  const std::optional<uint64_t> bytes = read_bytes(text);
  return bytes >= uint64_t{64} << 20 ? bytes : std::nullopt;
}

std::string describe_unknown_command(std::string_view name) {
  if (name.starts_with('-') || format_of_name(name) != nullptr) {
    return "a command such as 'stats' must come before " + quote(name);
  }
  std::vector<std::string_view> words;
  words.reserve(kCommands.size());
  std::map<std::string_view, std::string_view> command_of;
  for (const Command* command : kCommands) words.push_back(command_of[command->name] = command->name);
  const std::string all = fmt::format("the commands are {}", fmt::join(words, ", "));
  for (const Command* command : kCommands) {
    for (const auto guess : std::views::split(command->guesses, ' ')) {
      command_of[words.emplace_back(guess.begin(), guess.end())] = command->name;
    }
  }
  const std::optional<std::string_view> nearest = nearest_name(name, words);
  return fmt::format("there is no command {}; {}", quote(name),
                     nearest ? fmt::format("did you mean {}?", quote(command_of[*nearest])) : all);
}

const Command& command_named(std::string_view name) {
  const auto* const found = std::ranges::find(kCommands, name, &Command::name);
  if (found != kCommands.end()) return **found;
  throw Error(ErrorCode::kUsage, describe_unknown_command(name) + "\nTry 'meshgauge --help'.");
}

// `words` start with the command's name. Only its own options are declared, which keeps the start quick.
Status run_command(std::span<const char* const> words) {
  const Command& command = command_named(words[0]);
  CLI::App parser("", std::string(command.name));
  const Runner run = declare_options(command, parser);
  try {
    parser.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success&) {
    print(help_text(command, parser));
    return Status::kFine;
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::kUsage, fmt::format("{}\nTry 'meshgauge {} --help'.",
                                               describe_usage_error(parser, error), command.name));
  }
  return run();
}

Status run(std::span<const char* const> words) {
  if (words.empty()) {
    print_message(overview_text());
    return Status::kTrouble;
  }
  const std::string_view first = words[0];
  const auto asks_for_help = [](std::string_view word) {
    return word == "help" || word == "--help" || word == "-h";
  };
  if (asks_for_help(first)) {
    if (words.size() > 1 && !asks_for_help(words[1])) return run_command(std::array{words[1], "--help"});
    print(overview_text());
  } else if (first == "--version") {
    print(fmt::format("meshgauge {}\n", kVersion));
  } else {
    return run_command(words);
  }
  return Status::kFine;
}

}  // namespace

std::span<const Command* const> all_commands() { return kCommands; }

Runner declare_options(const Command& command, CLI::App& parser) {
  parser.option_defaults()->group("Options");
  const Runner run = command.declare(parser);
  const auto memory = std::make_shared<std::optional<uint64_t>>();
  // The limit is the whole process's, so it is none of the options that the libraries share.
  if (parser.get_option_no_throw("--threads") != nullptr) {
    add_read_by(read_memory, "a size of at least 64M, such as 256M or 4G", parser, "--memory", *memory,
                "The memory that it may use, such as 4G. Default: what the system allows", "SIZE")
        ->group("Running");
  }
  return [run, memory] {
    limit_memory(*memory);
    return run();
  };
}

Status run_command_line(int argc, const char* const* argv) {
  try {
    return run(std::span(argv, argc).subspan(std::min(argc, 1)));
  } catch (...) {
    complain(current_error().what());
    return Status::kTrouble;
  }
}

}  // namespace meshgauge::cli
