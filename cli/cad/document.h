// From the bytes of a STEP or IGES file to OpenCASCADE's document of shapes, names and colours.
#pragma once

#include <TDocStd_Document.hxx>

#include <stdexcept>
#include <string>
#include <vector>

namespace meshgauge::cad {

struct Refusal : std::runtime_error {
  Refusal(const char* error_code, const std::string& message)
      : std::runtime_error(message), code(error_code) {}
  const char* code;
};

struct Document {
  occ::handle<TDocStd_Document> shapes;  // In millimetres, which OpenCASCADE's tolerances are made for.
  double millimetres_in_unit = 1;        // Of the file.
  std::vector<std::string> lost_faces;   // The entities that gave no shape.
};

// Does once what every file would otherwise wait for.
void prepare_readers();

Document read_step(const std::string& bytes);
Document read_iges(const std::string& bytes);

}  // namespace meshgauge::cad
