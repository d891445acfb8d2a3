#include <fmt/format.h>

#include "cli/help.h"
#include "cli/reference/declarations.h"
#include "core/version.h"

namespace meshgauge::cli {
namespace {

std::string replaced(std::string_view text, const char* from, const char* to) {
  return CLI::detail::find_and_replace(std::string(text), from, to);
}

std::string roff(std::string_view text) {
  return "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

// `lines` start with a line end, and are indented.
std::string unindented(std::string_view lines) { return replaced(lines, "\n  ", "\n").substr(1); }

std::string roff_block(std::string_view text) { return fmt::format(".nf\n{}\n.fi\n", roff(text)); }

std::string man_section_of(const Command& command) {
  std::string text = fmt::format(".SH \"MESHGAUGE {}\"\n.B {}\n.PP\n{}.\n", command.name,
                                 roff(usage_of(command)), roff(command.summary));
  if (!command.note.empty()) text += roff(command.note) + '\n';
  std::string group;
  for (const DeclaredOption& option : options_of(command)) {
    if (option.group != group) text += fmt::format(".SS {}\n", group = option.group);
    text += fmt::format(".TP\n.B {}\n{}\n", roff(option.spelling()), roff(option.description));
  }
  return command.examples.empty() ? text : text + ".SS Examples\n" + roff_block(unindented(command.examples));
}

// A group of options that several commands have is shown for the first.
std::string markdown_of(const Command& command,
                        std::vector<std::pair<std::vector<DeclaredOption>, const Command*>>& shown) {
  std::string text =
      fmt::format("\n## {}\n\n{}.\n\n`{}`\n", command.name, command.summary, usage_of(command));
  if (!command.note.empty()) text += fmt::format("\n{}\n", command.note);
  if (!command.examples.empty()) text += fmt::format("\n```sh\n{}\n```\n", unindented(command.examples));
  const std::vector<DeclaredOption> options = options_of(command);
  std::string borrowed;
  for (auto first = options.begin(), end = first; first != options.end(); first = end) {
    end = std::find_if(first, options.end(),
                       [&](const DeclaredOption& each) { return each.group != first->group; });
    const std::vector<DeclaredOption> group(first, end);
    const auto earlier =
        std::ranges::find(shown, group, [](const auto& each) -> const auto& { return each.first; });
    if (earlier != shown.end() && !first->is_argument()) {
      borrowed += fmt::format("- {0}: as for [`{1}`](#{1}).\n", first->group, earlier->second->name);
      continue;
    }
    shown.emplace_back(group, &command);
    text += fmt::format("\n| {} | |\n|---|---|\n", first->group);
    for (const DeclaredOption& option : group) {
      text += fmt::format("| `{}` | {} |\n", replaced(option.spelling(), "|", "\\|"), option.description);
    }
  }
  return borrowed.empty() ? text : text + '\n' + borrowed;
}

}  // namespace

std::string man_page() {
  std::string text = fmt::format(
      ".TH MESHGAUGE 1 \"\" \"meshgauge {}\"\n.nh\n.ad l\n.SH NAME\nmeshgauge \\- measure meshes\n",
      kVersion);
  text += ".SH SYNOPSIS\n" + roff_block(replaced(kGeneralUsage, "\n       ", "\n"));
  text += fmt::format(".SH DESCRIPTION\n{}\n", roff(introduction()));
  text += ".SH EXAMPLES\n" + roff_block(unindented(kGeneralExamples));
  text += ".SH \"EXIT STATUS\"\n" + roff_block(unindented(kExitStatuses));
  for (const Command* command : all_commands()) text += man_section_of(*command);
  return text;
}

std::string markdown_reference() {
  std::string text =
      "# Commands and options\n\n<!-- ./dev options writes this page from the commands' declarations. -->\n\n"
      "`meshgauge COMMAND --help` and `man meshgauge` say the same.\n";
  std::vector<std::pair<std::vector<DeclaredOption>, const Command*>> shown;
  for (const Command* command : all_commands()) text += markdown_of(*command, shown);
  return text;
}

}  // namespace meshgauge::cli
