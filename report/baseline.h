// A file of expected reports. An update keeps the text of every entry that stays, and the file's style.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "report/json.h"

namespace meshgauge {

// So that ./a.obj finds a.obj.
std::string normal_path(const std::string& path);

class Baseline {
 public:
  // Throws for a field that no report has, since a misspelt one would never be compared.
  Baseline(const std::string& path, bool may_be_missing, const Notify& notify);

  // Widens `request` to all that the entries hold.
  void request_fields(Request& request) const;

  std::optional<Json> find(const std::string& mesh) const;
  std::vector<std::string> meshes() const;

  // The text of a fresh entry, with just the fields of the one that it replaces.
  std::string entry_text(const std::string& mesh, Json report) const;

  // An empty text removes the entry.
  void replace(const std::string& mesh, std::string text);

  std::string text() const;

 private:
  struct Entry {
    std::string mesh;
    std::string text;
    size_t place;  // In the file; SIZE_MAX for a new one.
  };

  void note_fields(const Json& value, const std::string& name);

  std::map<std::string, Entry> entries_;  // By normal path.
  std::set<std::string> fields_;
  std::optional<PartKind> parts_;
  bool is_array_ = false;
  bool ends_lines_with_crlf_ = false;
  std::string margin_;  // Before each entry.
  std::string indent_;  // Empty for one entry to a line.
};

}  // namespace meshgauge
