// From a path to bytes of a known format.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/warnings.h"
#include "io/bytes/stream.h"
#include "io/format.h"

namespace meshgauge {

class Archive;
class NamedFolders;
struct Dependencies;

struct Input {
  Source source{HostBuffer<char>()};  // Decompressed, and UTF-8 if it is text.
  std::string path;
  std::uint64_t stored_bytes = 0;
  const Format* format = nullptr;
  bool is_binary_stl = false;
  Warnings warnings;  // About what was done to get at the content.

  // Side files may lie anywhere under these too.
  std::optional<std::string> asset_root;
  std::shared_ptr<const NamedFolders> named_folders;
  std::vector<std::string> further_roots;  // For a robot's mesh, the robot's.

  // Hears of each side file that is looked for. It may be null.
  Dependencies* dependencies = nullptr;

  // For a member of an archive.
  std::shared_ptr<Archive> archive;
  std::string member;

  // A long text that was read as it came. `source` then holds only its start.
  std::unique_ptr<HostMesh> streamed_mesh;
  std::uint64_t streamed_bytes = 0;
};

// Lets a long text from a pipe or a decoder be read as it comes, so that it is never held whole.
struct Streaming {
  ReadOptions options;
  unsigned threads = 0;

  // Hears that it begins, with the count of bytes that then grows until identify() returns.
  std::function<void(const Format& format, std::shared_ptr<const std::atomic<std::uint64_t>> bytes)> on_start;

  std::size_t min_bytes = std::size_t{4} << 20;  // Tests make it tiny.
};

// Without a `format`, the content decides, and then the extension.
Input identify(Source source, const std::string& path, const Format* format = nullptr);

// The same for any origin. `input` has the path and what says where side files lie.
void identify(const OpenedFile& file, const Format* format, const Streaming* streaming, Input& input);

}  // namespace meshgauge
