// A 3MF file is a zip of XML parts.
#pragma once

#include <map>

#include "io/bytes/archive/zip.h"
#include "io/xml/reader.h"

namespace meshgauge::three_mf {

bool is_package(std::span<const ZipEntry> entries);

// The one spelling of a part's name: without the first slash or escapes, and in lower case.
std::string part_key(std::string_view name);

class Package {
 public:
  Package(const Source& zip, unsigned threads);

  // The name of the part that holds the build.
  std::string root_model() const;

  bool holds(std::string_view part) const { return entries_.contains(part_key(part)); }

  // Such as a slicer's settings or thumbnails.
  bool holds_more_than_models() const;

  Source open(std::string_view part) const;

  // An error names the part, and the line within it.
  void read(std::string_view part, xml::Reader& reader) const;

 private:
  const Source& zip_;
  unsigned threads_;
  std::map<std::string, ZipEntry> entries_;
};

}  // namespace meshgauge::three_mf
