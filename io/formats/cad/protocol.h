// How meshgauge talks to meshgauge-cad, over a socket. A message is its length in 8 bytes, and then those.
//
// The companion first sends kGreeting. For each file it then gets a Request as CBOR and the file's bytes, and
// answers with a Reply as CBOR.
#pragma once

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/json_library.h"

namespace meshgauge::cad {

// The number rises with every change to this file.
inline constexpr std::string_view kGreeting = "meshgauge-cad 1";

// What the companion exits with once a file has taken more memory than its request allows.
inline constexpr int kOutOfMemoryStatus = 3;

struct Request {
  bool is_iges = false;
  double tolerance = 0;  // In the file's unit, or as a percentage of the diagonal.
  bool is_percentage = false;
  unsigned threads = 1;
  std::uint64_t memory = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, is_iges, tolerance, is_percentage, threads, memory)

// "#rrggbb" or "#rrggbbaa" in sRGB, or empty for none.
using Colour = std::string;

struct ColourRun {
  std::uint32_t first_triangle = 0;
  Colour colour;  // Without one, the instance's applies.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourRun, first_triangle, colour)

struct Part {
  nlohmann::json positions;  // Binary: three doubles each.
  nlohmann::json triangles;  // Binary: three 32-bit indices each.
  std::vector<ColourRun> colours;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, positions, triangles, colours)

struct Instance {
  std::size_t part = 0;
  std::string name;
  std::string assembly;
  Colour colour;
  std::array<double, 12> placement{};  // The images of the axes, and of the origin.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instance, part, name, assembly, colour, placement)

struct Reply {
  std::string error_code;  // As records spell it. Empty unless the file was refused.
  std::string error;
  double unit = 1e-3;  // In metres.
  std::vector<Part> parts;
  std::vector<Instance> instances;
  std::vector<std::string> missing_faces;  // A description of each.
  bool has_hidden_parts = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, error_code, error, unit, parts, instances, missing_faces,
                                   has_hidden_parts)

template <class Message>
std::string encoded(const Message& message) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(message), bytes);
  return bytes;
}

template <class Message>
Message decoded(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<Message>();
}

// One end of the socket. Its functions fail once the other end has gone.
struct Channel {
  int socket;
  std::function<void(short event)> await = [](short /*event*/) {};  // Before each step. It may throw.
  int flags = 0;

  bool send(std::string_view message) const {
    const std::uint64_t size = message.size();
    return send_bytes({reinterpret_cast<const char*>(&size), sizeof size}) && send_bytes(message);
  }

  std::optional<std::string> receive(std::uint64_t most_bytes) const {
    std::uint64_t size = 0;
    if (!receive_bytes({reinterpret_cast<char*>(&size), sizeof size}) || size > most_bytes)
      return std::nullopt;
    std::string message(size, '\0');
    return receive_bytes(message) ? std::optional(std::move(message)) : std::nullopt;
  }

  bool send_bytes(std::string_view bytes) const {
    while (!bytes.empty()) {
      await(POLLOUT);
      const ssize_t count = ::send(socket, bytes.data(), bytes.size(), flags | MSG_NOSIGNAL);
      if (count >= 0) bytes.remove_prefix(count);
      if (count < 0 && errno != EINTR && errno != EAGAIN) return false;
    }
    return true;
  }

  bool receive_bytes(std::span<char> bytes) const {
    while (!bytes.empty()) {
      await(POLLIN);
      const ssize_t count = ::recv(socket, bytes.data(), bytes.size(), flags);
      if (count > 0) bytes = bytes.subspan(count);
      if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) return false;
    }
    return true;
  }
};

}  // namespace meshgauge::cad
