// Where each input's output goes, for a command that writes a folder which mirrors the inputs' tree.
#pragma once

#include <filesystem>
#include <mutex>

#include "app/batch/paths.h"

namespace meshgauge {

class OutputTree {
 public:
  using ExtensionFor = std::function<std::string_view(const std::string& input)>;

  // `found` must have the files of every shard, so that all shards agree. If the output folder lies in one
  // that was searched, what it holds is taken out of `found`.
  //
  // With an `index_file`, each input gets a folder, and its output is the file of that name there.
  OutputTree(FoundFiles& found, const std::string& folder, ExtensionFor extension_for,
             std::string_view index_file = {});

  // Throws if that is another input, another input's output, or a link to the input itself. Any thread may
  // call it.
  std::string output_of(const std::string& input);

  // For a further output of that input. Throws as output_of() does.
  void reserve(const std::string& input, const std::string& output);

  // Whether it lies in the folder that holds the inputs, where their side files are.
  bool is_among_inputs(const std::string& output) const;

 private:
  void leave_out_earlier_outputs(FoundFiles& found) const;
  void plan(const std::vector<Job>& jobs);
  std::filesystem::path mirrored(const std::string& input, bool keeps_extension) const;
  void claim(const std::string& input, const std::string& output);
  void check_owner(const std::string& input, const std::string& output);

  std::filesystem::path folder_;
  std::filesystem::path base_;  // The innermost folder that holds all inputs.
  bool is_in_place_ = false;    // The output folder is that one.
  ExtensionFor extension_for_;
  std::string_view index_file_;
  std::map<FileIdentity, std::string> inputs_;  // Only if the output folder is there already.
  std::mutex mutex_;
  std::map<std::string, std::string> outputs_;  // By input.
  std::map<std::string, std::string> owners_;   // By output.
};

}  // namespace meshgauge
