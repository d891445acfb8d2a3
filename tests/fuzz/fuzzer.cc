// libFuzzer's entry point. MESHGAUGE_FUZZ_FORMAT names the parser; without it the content decides.
#include <cstdlib>

#include "io/bytes/compression.h"
#include "io/formats/points/points.h"
#include "io/write/array_file.h"
#include "tests/fuzz/target.h"

namespace meshgauge::testing {
namespace {

// No mutation of a 3MF would get past its checksums. So the input holds the parts, with a NUL after each.
std::string packed_as_3mf(std::string_view parts) {
  std::string zip;
  std::string directory;
  for (const std::string_view name : {"3D/3dmodel.model", "3D/a.model", "Metadata/model_settings.config",
                                      "Metadata/Slic3r_PE_model.config", "_rels/.rels"}) {
    if (parts.empty()) break;
    const std::string_view part = parts.substr(0, parts.find('\0'));
    parts.remove_prefix(std::min(part.size() + 1, parts.size()));
    const auto size = static_cast<uint32_t>(part.size());
    std::string fields(10, '\0');
    append_binary(fields, std::array{extend_crc(0, part), size, size, static_cast<uint32_t>(name.size())});
    directory.append("PK\1\2").append(2, '\0').append(fields).append(10, '\0');
    append_binary(directory, static_cast<uint32_t>(zip.size()));
    directory.append(name);
    zip.append("PK\3\4").append(fields).append(name).append(part);
  }
  std::string end = std::string("PK\5\6").append(8, '\0');
  append_binary(end, std::array{static_cast<uint32_t>(directory.size()), static_cast<uint32_t>(zip.size())});
  return zip + directory + end.append(2, '\0');
}

const Format* parser_named(std::string_view name) {
  return name == kPointListFormat.name ? &kPointListFormat : format_named(name);
}

}  // namespace
}  // namespace meshgauge::testing

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("MESHGAUGE_FUZZ_FORMAT");
  static const meshgauge::Format* const format =
      meshgauge::testing::parser_named(name == nullptr ? "" : name);
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  meshgauge::testing::read_and_verify(
      format == &meshgauge::kThreeMfFormat ? meshgauge::testing::packed_as_3mf(bytes) : bytes, format);
  return 0;
}
