#include "cli/help.h"

#include <fmt/ranges.h>

#include <ranges>

#include "io/format.h"

namespace meshgauge::cli {
namespace {

// CLI11's layout, made to fit a narrow terminal.
class NarrowFormatter final : public CLI::Formatter {
 public:
  explicit NarrowFormatter(size_t left_column) {
    constexpr size_t kWidth = 78;
    column_width(left_column);
    right_column_width(kWidth - left_column);
    description_paragraph_width(kWidth);
    long_option_alignment_ratio(2.5F / static_cast<float>(left_column));
    enable_footer_formatting(false);
    enable_default_flag_values(false);
    label("POSITIONALS", "Arguments");
  }

  std::string make_usage(const CLI::App* app, std::string /*name*/) const override {
    return "Usage: " + app->get_usage() + '\n';
  }

  // The descriptions say what an option needs or excludes.
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }
};

}  // namespace

std::string introduction() {
  return fmt::format("meshgauge measures meshes ({}), with the same result on the CPU and the GPU.",
                     fmt::join(std::views::transform(all_formats(), &Format::title), ", "));
}

std::string usage_of(const Command& command) {
  return fmt::format("meshgauge {}{}{}", command.name, command.arguments.empty() ? "" : " ",
                     command.arguments);
}

std::string overview_text() {
  CLI::App overview(introduction());
  overview.set_help_flag();
  overview.formatter(std::make_shared<NarrowFormatter>(11));
  for (const Command* command : all_commands()) {
    overview.add_subcommand(std::string(command->name), std::string(command->summary))->group("Commands");
  }
  overview.usage(std::string(kGeneralUsage));
  overview.footer(fmt::format("Examples:{}\n\nExit status:{}", kGeneralExamples, kExitStatuses));
  return overview.help();
}

std::string help_text(const Command& command, CLI::App& parser) {
  parser.get_help_ptr()->group("");
  parser.formatter(std::make_shared<NarrowFormatter>(27));
  parser.description(std::string(command.summary));
  parser.usage(usage_of(command));
  if (!command.examples.empty()) {
    parser.footer(
        fmt::format("{}{}Examples:{}", command.note, command.note.empty() ? "" : "\n\n", command.examples));
  }
  return parser.help();
}

}  // namespace meshgauge::cli
