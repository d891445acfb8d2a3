// The answers about one mesh. report/record.cc declares the fields that are in no section.
#pragma once

#include <string>
#include <vector>

#include "algorithms/measure/link_report.h"
#include "algorithms/measure/request.h"
#include "core/geometry/box.h"
#include "core/timeline.h"
#include "core/warnings.h"

namespace meshgauge {

struct FileReport {
  std::string path;
  std::string_view format;
  uint64_t bytes = 0;
  bool welded = false;
  bool by_tinyobjloader = false;
  std::optional<double> unit;
  double scale = 1;
  std::optional<std::string> needed_folder;  // As in MeshInfo. It isn't printed.
};

struct PartReport {
  std::optional<std::string> name;
  uint64_t triangles = 0;
  double area = 0;
  double signed_volume = 0;
  Box bounds;
  std::optional<Vec3> emission;
  double power = 0;
};

struct Report {
  Request request;                 // What it shows. More than that may have been measured.
  std::optional<FileReport> file;  // None for a caller's arrays.
  std::vector<std::any> sections = std::vector<std::any>(section_types().size());  // By number.
  std::vector<PartReport> parts;
  std::vector<LinkReport> links;  // Of a robot, if the request judges them. They are no part of its record.
  std::vector<Warning> warnings;
  std::optional<Timeline> run;
  std::optional<Error> error;  // With one, there is nothing else but the file's path.

  static Report of_failure(const std::string& path, const Error& error) {
    return {.file = FileReport{path}, .error = error};
  }

  // Null unless it was measured.
  template <class Section>
  const Section* find() const {
    return std::any_cast<Section>(&sections[section_number(Section::kField.name).value()]);
  }
};

}  // namespace meshgauge
