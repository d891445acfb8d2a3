// Pairs the files of two folders by their names.
#pragma once

#include "app/batch/paths.h"

namespace meshgauge {

// A file's partner has the same way from its folder, or else is the only one whose way differs just in the
// extension.
class Pairing {
 public:
  // The selection's two paths are the folders.
  Pairing(const FileSelection& selection, const Outputs& outputs, const LoadOptions& load);

  // Its jobs are the first folder's files, and then those of the second that have no partner.
  FoundFiles found;

  // For a job of the first folder. Nothing if it has none.
  std::optional<std::string> partner_of(const Job& job) const;

  bool is_in_first(const Job& job) const { return !only_in_second_.contains(job.path); }

  // From its folder.
  std::string way_to(const Job& job) const;

 private:
  std::array<std::string, 2> folders_;  // Each ends in a slash.
  std::map<std::string, std::string> partners_;
  std::set<std::string> only_in_second_;
};

}  // namespace meshgauge
