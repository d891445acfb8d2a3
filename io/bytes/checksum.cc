#include "io/bytes/checksum.h"

#include <isa-l/crc64.h>

namespace meshgauge {

uint64_t checksum_of(std::string_view bytes, uint64_t so_far) {
  return crc64_ecma_refl(so_far, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace meshgauge
