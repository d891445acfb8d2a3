// A page is one file: a fixed body, the data as JSON, and the scripts that show it.
#pragma once

#include "io/bytes/output_file.h"
#include "report/json.h"

namespace meshgauge::cli {

class PageFile {
 public:
  // An unwritable path fails here.
  PageFile(const std::string& path, std::string_view body, std::string_view script);

  // Appends to the list of that name in the scripts' `data`. Add all of one list before the next.
  void add(std::string_view list, const Json& item);

  // `members` join the lists.
  void commit(const Json& members);

 private:
  void end_list();

  OutputFile file_;
  std::string_view script_;
  std::string text_;
  std::string list_;
};

std::string base64_of(std::string_view bytes);

}  // namespace meshgauge::cli
