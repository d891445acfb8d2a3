// Which files a run takes, and in what order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/batch/job.h"
#include "app/batch/outputs.h"
#include "app/batch/selection.h"

namespace meshgauge {

struct FoundFiles {
  std::vector<Job> jobs;
  std::vector<std::string> folders;        // Those that were named, and archives, each ending in a slash.
  std::set<std::string> repeated_folders;  // Other ways to folders that were searched, likewise.
  std::map<std::string_view, std::uint64_t> passed_over;  // 3D files in folders, by the name of their format.
  bool has_mesh = false;                                  // Whether a chosen file exists, in whatever shard.

  std::map<std::string, std::shared_ptr<ListedArchive>>
      archives;  // Those that were opened, by absolute path.

  // Whether a file is known not to be there. Of an archive that wasn't opened, nothing is known.
  bool lacks(const std::string& path) const;

  void pass_over(const std::string& path, const OtherFormat& format, bool strict);

  // Lets the side files of all jobs lie below these folders.
  void share_folders(const std::vector<std::string>& names);

  bool is_in_repeated_folder(const std::string& path) const;

  // One line that counts those by kind. Empty if there are none.
  std::string describe_passed_over() const;

  // "no mesh files were found", and what was found instead.
  std::string describe_lack() const;
};

// With --strict, the files that are passed over become jobs too. The `expected` ones are chosen by their own
// ways through linked folders, even if a search has come to them by another. Throws a usage error if an
// output is among the inputs.
FoundFiles find_files(const FileSelection& selection, const Outputs& outputs, const LoadOptions& load,
                      std::span<const std::string> expected = {});

// Whether the user named just one file, and not a collection that may happen to hold one.
bool is_one_file(const FileSelection& selection, const FoundFiles& found);

// A mistyped name or an unmounted disk must not wipe out earlier results.
void protect_earlier_results(const FoundFiles& found, const std::optional<std::string>& output);

}  // namespace meshgauge
