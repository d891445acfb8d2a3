// A short, seeded run of the fuzz target, which aborts on an unsound mesh.
#include <filesystem>
#include <fstream>

#include "tests/fuzz/target.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

TEST(Replay, MutatedSamplesGiveASoundMeshOrAnError) {
  Random random(1);
  std::array<int, 2> outcomes{};
  for (const auto& [name, original] : sample_files()) {
    for (int round = 0; round < 120; ++round) {
      std::string bytes = original;
      for (size_t changes = round % 4; changes > 0 && !bytes.empty(); --changes) {
        const size_t at = below(random, bytes.size());
        const size_t change = below(random, 4);
        if (change == 0) bytes[at] = static_cast<char>(random());
        if (change == 1) bytes[at] = static_cast<char>('0' + below(random, 10));
        if (change == 2) bytes.erase(at, below(random, 20));
        if (change == 3) bytes.insert(at, original.substr(below(random, original.size()), below(random, 20)));
      }
      ++outcomes.at(read_and_verify(bytes, round % 2 == 0 ? nullptr : format_of_name(name)) ? 1 : 0);
    }
  }
  EXPECT_GT(outcomes[0], 1000);
  EXPECT_GT(outcomes[1], 1000);
}

TEST(Source, AFileThatShrinksGivesAnError) {
  const std::string path = ::testing::TempDir() + "shrinks.obj";
  std::ofstream(path) << torus(200, 100).obj();
  const Input input = identify(Source::open(path), path);
  std::filesystem::resize_file(path, 300'000);
  Timeline timeline;
  try {
    make_cpu_backend(3)->measure(input, {}, {}, timeline);
    FAIL() << "it was measured";
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "the file shrank while it was being read");
  }
}

}  // namespace
}  // namespace meshgauge::testing
