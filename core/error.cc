#include "core/error.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <new>
#include <system_error>

namespace meshgauge {

std::string_view name_of(ErrorCode code) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"unreadable", "empty", "not_a_mesh", "unsupported", "syntax", "bad_number", "bad_index", "short_line",
       "truncated", "corrupt", "limit", "strict", "out_of_memory", "no_device", "device_memory",
       "device_fault", "unwritable", "usage", "internal"});
  static_assert(kNames.size() == static_cast<std::size_t>(ErrorCode::kInternal) + 1);
  return kNames.at(static_cast<std::size_t>(code));
}

Error errno_error(ErrorCode code, std::string_view action) {
  const int number = errno;
  return {code, std::string(action) + ": " + std::generic_category().message(number)};
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const OutOfMemory& lack) {
    return lack.error();
  } catch (const std::bad_alloc&) {
    return {ErrorCode::kOutOfMemory, "there is not enough memory"};
  } catch (const std::exception& error) {
    return {ErrorCode::kInternal,
            std::string("meshgauge failed, through no fault of the file: ") + error.what()};
  }
}

void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view things, Line line) {
  if (count <= limit) return;
  throw Error(ErrorCode::kLimit, fmt::format("{} {} are over the limit of {}", count, things, limit), line);
}

}  // namespace meshgauge
