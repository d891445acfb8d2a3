#include "app/options/selection_options.h"

#include "io/text.h"

namespace meshgauge {
namespace {

bool read_shard(std::string_view text, FileSelection& selection) {
  const size_t slash = text.find('/');
  const auto index = read_whole_number(text.substr(0, slash));
  const auto count = read_whole_number(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count) return false;
  selection.shard = *index;
  selection.shards = *count;
  return true;
}

}  // namespace

void bind_selection(CLI::App& parser, FileSelection& selection) {
  parser.option_defaults()->group("Many files");
  parser.add_option("PATH", selection.paths,
                    "A file, a folder or archive to search, or - for standard input");
  CLI::Option* list = parser
                          .add_option("--files-from", selection.list,
                                      "Read paths from this file, one to a line; - for standard input")
                          ->option_text("FILE");
  parser.add_flag("-0,--null", selection.nul_separated, "Those paths are separated by NUL")->needs(list);
  parser.add_flag("--archives", selection.opens_archives, "Also open the zip and tar archives in folders");
  bind_filters(parser, selection);
}

void bind_filters(CLI::App& parser, FileSelection& selection) {
  repeatable(parser.add_option("--include", selection.includes,
                               "Take only matching files. Default in folders: mesh extensions"),
             "GLOB");
  repeatable(parser.add_option("--exclude", selection.excludes, "Leave out matching files and folders"),
             "GLOB");
  const auto is_shard = [](const std::string& text) {
    FileSelection any;
    return read_shard(text, any);
  };
  with_value(parser.add_option_function<std::string>(
                 "--shard", [&selection](const std::string& text) { read_shard(text, selection); },
                 "Take part I of N (I from 0), by a stable hash of the path"),
             accepting("I/N with I from 0 to N-1", is_shard), "I/N");
}

}  // namespace meshgauge
