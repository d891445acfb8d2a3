// The readers that share a file among cores or GPU threads give what its format's general reader does.
#include "io/cpu_load.h"
#include "io/lines/read.h"
#include "io/packed.h"
#include "io/readers.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"
#include "tests/support/solids.h"

namespace meshgauge::testing {
namespace {

// All that a reader gives, or its error.
template <class Read>
std::string outcome_of(const Read& read) {
  try {
    const HostMesh mesh = read();
    std::string all = warnings_json(mesh.info.warnings.sorted()).dump();
    all += Json{mesh.info.faces, mesh.info.normals, mesh.info.texcoords, mesh.info.objects.names()}.dump();
    const auto add = [&](const auto&... arrays) {
      ((all.append(reinterpret_cast<const char*>(arrays.data()), arrays.size() * sizeof(arrays[0])) += '|'),
       ...);
    };
    add(mesh.positions, mesh.triangles, mesh.continues_face, mesh.normals.values, mesh.normals.indices,
        mesh.texcoords.values, mesh.texcoords.indices);
    return all;
  } catch (const Error& error) {
    return error.what() + std::to_string(error.line().value_or(0));
  }
}

std::vector<std::string> files_of(const Soup& soup) {
  return {soup.off(), soup.text_ply(), soup.text_stl(), soup.glb()};
}

std::string mutated(std::string bytes, Random& random) {
  static constexpr auto kInsertions = std::to_array<std::string_view>(
      {"\n", "\r\n", " ", "\t", "#", "1", "-", ",", " 7", "e9", "\n\n3 0 1 2\n"});
  const size_t at = bytes.size() / 4 + below(random, bytes.size() - bytes.size() / 4);
  return bytes.replace(at, below(random, 3), kInsertions.at(below(random, kInsertions.size())));
}

TEST(ShortCuts, TakePlainFiles) {
  Workers workers(2);
  for (const std::string& bytes : files_of(torus(20, 9))) {
    const Input input = input_of(bytes);
    const std::optional<lines::Layout> layout = lines::layout_of(input, {});
    EXPECT_TRUE(
        layout
            ? lines::read_chunks(*layout, {&input.source}, input, {.chunk_bytes = 100}, workers).has_value()
            : packed_layout(input, {}).has_value());
    std::string reader;
    EXPECT_EQ(record_from(shuffled_backend(), bytes, in_detail(), &reader), cpu_record(bytes, in_detail()));
    EXPECT_EQ(reader, "gpu");
  }
}

TEST(ShortCuts, AgreeWithTheGeneralReadersAtAnyChunkSize) {
  Random random(1);
  Workers workers(3);
  cpu::Executor executor(workers);
  Timeline timeline;
  for (int round = 0; round < 150; ++round) {
    for (std::string bytes : files_of(joined({box({1, 2, 3}), random_soup(random)}))) {
      if (round % 5 != 0) bytes = mutated(bytes, random);
      const Input input = input_of(bytes);
      const ReadOptions options{.chunk_bytes = 16 + below(random, 900),
                                .instructions = round % 2 == 0 ? best_instructions() : Instructions{}};
      ASSERT_EQ(outcome_of([&] { return cpu::read_mesh(executor, input, options, timeline); }),
                outcome_of([&] { return input.format->read(input, {}, workers); }))
          << bytes;
      ASSERT_EQ(record_from(shuffled_backend(), bytes), cpu_record(bytes)) << bytes;
    }
  }
}

TEST(ShortCuts, APipeGivesWhatTheFileDoes) {
  Random random(2);
  Workers workers(1);
  for (int round = 0; round < 300; ++round) {
    const std::string text = mutated(torus(12, 9).obj(), random);
    const Streaming streaming{
        .options = {.chunk_bytes = 16 + below(random, 900)}, .threads = 1U + round % 3, .min_bytes = 100};
    const auto piped = [&] {
      Input input{.path = "mesh"};
      identify({.pipe = stream_of(Source(HostBuffer<char>(std::span(text))))}, nullptr, &streaming, input);
      EXPECT_TRUE(input.streamed_mesh);
      return read_on_host(input, {}, workers);
    };
    ASSERT_EQ(outcome_of(piped), outcome_of([&] { return read_on_host(input_of(text), {}, workers); }))
        << text;
  }
}

}  // namespace
}  // namespace meshgauge::testing
