// Prints a manual or a shell's completions. The package and docs/options.md are made with it.
#include <cstdio>

#include "cli/reference/declarations.h"

int main(int argc, char** argv) {
  using namespace meshgauge::cli;
  for (const auto& [kind, write] : {std::pair{"man", &man_page},
                                    {"markdown", markdown_reference},
                                    {"bash", bash_completions},
                                    {"zsh", zsh_completions},
                                    {"fish", fish_completions}}) {
    if (argc == 2 && std::string_view(argv[1]) == kind)
      return std::fputs(write().c_str(), stdout) < 0 ? 2 : 0;
  }
  std::fputs("usage: reference man|markdown|bash|zsh|fish\n", stderr);
  return 2;
}
