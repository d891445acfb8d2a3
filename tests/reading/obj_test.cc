#include <fmt/format.h>

#include "io/readers.h"
#include "tests/support/dialects.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

const char* const kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

Json without_size(Json record) {
  record["file"].erase("bytes");
  return record;
}

// All that the host's reader gives for a text, or its error.
std::string reading_of(const std::string& text, const ReadOptions& options, Workers& workers) {
  try {
    const HostMesh mesh = read_on_host(input_of(text, "mesh.obj"), options, workers);
    std::string all = warnings_json(mesh.info.warnings.sorted()).dump();
    const auto add = [&](const auto& values) {
      all.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])) += '|';
    };
    add(mesh.positions);
    add(mesh.triangles);
    add(mesh.continues_face);
    add(mesh.texcoords.values);
    add(mesh.texcoords.indices);
    add(mesh.normals.values);
    add(mesh.normals.indices);
    for (const Labels* labels : {&mesh.info.objects, &mesh.info.groups, &mesh.info.materials}) {
      add(labels->runs());
    }
    return all;
  } catch (const Error& error) {
    return json_text(Report::of_failure("", error));
  }
}

TEST(Obj, EveryDialectGivesOneReportAndCommonOnesStayOnTheDevice) {
  Random style(1);
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const Asked asked = in_detail(static_cast<PartKind>(seed % 4));
    const Json expected = without_size(cpu_record(random_obj(seed, Dialect::kClean, style), asked));
    ASSERT_EQ(expected["warnings"], Json::array()) << expected;
    for (const Dialect dialect : {Dialect::kCommon, Dialect::kRare}) {
      const std::string text = random_obj(seed, dialect, style);
      std::string reader;
      ASSERT_EQ(without_size(cpu_record(text, asked)), expected) << text;
      ASSERT_EQ(without_size(record_from(shuffled_backend(), text, asked, &reader)), expected) << text;
      ASSERT_TRUE(dialect == Dialect::kRare || reader == "gpu") << text;
    }
  }
}

TEST(Obj, ChunksOfAnySizeGiveOneMeshOrOneError) {
  Random random(2);
  Workers workers(3);
  for (uint64_t seed = 0; seed < 300; ++seed) {
    std::string text = random_obj(seed, Dialect::kRare, random);
    for (size_t damage = below(random, 3); damage > 0; --damage) {
      text[below(random, text.size())] = "0 \n\\/-x,\r"[below(random, 9)];
    }
    const std::string expected = reading_of(text, {.chunk_bytes = text.size()}, workers);
    for (const size_t largest : {8, 100, 3000}) {
      ASSERT_TRUE(reading_of(text, {.chunk_bytes = 1 + below(random, largest)}, workers) == expected) << text;
    }
    ASSERT_EQ(record_from(shuffled_backend(), text, in_detail()), cpu_record(text, in_detail()));
  }
}

// Lines of the forms that have a short cut, with numbers on both sides of its limits.
std::string plain_lines(Random& random) {
  const auto digits = [&](size_t most) {
    std::string text(below(random, most + 1), '0');
    for (char& digit : text) digit = "0001234567899"[below(random, 13)];
    return text;
  };
  const auto index = [&] {
    return std::string(below(random, 3) * below(random, 5), '0') + "123"[below(random, 3)];
  };
  const std::array<const char*, 6> endings = {"\n", "\n", "\r\n", " \n", "\r", " #\n"};
  std::string text = kTriangle;
  for (int line = 0; line < 6; ++line) {
    const size_t kind = below(random, 8);
    text += std::array{"v", "v ", "vt", "vn", "f", "f", "f", "f"}[kind];
    const size_t fields =
        kind < 4 ? std::array{3, 3, 6, kind == 2 ? 2 : 4}[below(random, 4)] : 3 + below(random, 3);
    for (size_t field = 0; field < fields; ++field) {
      text += ' ';
      if (kind < 4) text += (below(random, 2) == 0 ? "-" : "") + digits(7) + "0." + digits(9);
      if (kind >= 4) text += index();
      if (kind >= 5) text += "/" + (kind == 6 ? "" : index());
      if (kind >= 6) text += "/" + index();
    }
    text += endings[below(random, endings.size())];
  }
  return text;
}

TEST(Obj, VectorInstructionsGiveTheGrammarsMeshOrError) {
  if (best_instructions() == Instructions::kBaseline) GTEST_SKIP() << "skipped: this processor has no AVX2";
  constexpr std::string_view kDamage("07 \t\n\r\\/-+.ex,#\0\x80\xB0:", 19);
  Random random(4);
  Workers workers(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string text = plain_lines(random);
    if (round % 2 == 1) {
      text.replace(below(random, text.size()), below(random, 2), below(random, 2),
                   kDamage[below(random, kDamage.size())]);
    }
    ASSERT_TRUE(reading_of(text, {.instructions = Instructions::kAvx2}, workers) ==
                reading_of(text, {.instructions = Instructions::kBaseline}, workers))
        << text;
  }
}

TEST(Obj, TheSamplesGiveTheSameRecordThroughTheDevicesReaders) {
  ASSERT_GE(sample_files().size(), 75);
  for (const auto& [name, bytes] : sample_files()) {
    EXPECT_EQ(record_from(shuffled_backend(), bytes, {.name = name}), cpu_record(bytes, {.name = name}));
  }
}

TEST(Obj, FaultsNameTheirCauseAndTheFirstLine) {
  const std::vector<std::tuple<std::string, std::string, int>> faults = {
      {"f 1 2 4\nv 1 x 3\nf 1 2 5\n", "bad_number", 5},
      {"f 1 2 5\nv 1 x 3\n", "bad_index", 4},
      {"f -1 -2 -4\nv 1 1 1\n", "bad_index", 4},
      {"f 1 2 4294967297\n", "bad_index", 4},
      {"f 1 2 18446744073709551617\n", "bad_index", 4},
      {"f 1 2 -2147483647\n", "bad_index", 4},
      {"f 1 2 2.5\n", "bad_index", 4},
      {"f 1,2,3\n", "bad_index", 4},
      {"l 1 9\n", "bad_index", 4},
      {"f 1 \\\n2 \\\r\n7\n", "bad_index", 6},
      {"f 1 2 \\", "short_line", 4},
      {"v 1 2 1e999\n", "bad_number", 4},
      {"v 1 2 -1.#INF00\n", "bad_number", 4},
      {"v 1 2 1e\n", "bad_number", 4},
      {"v 1 2 3v 4 5 6\n", "bad_number", 4},
      {"v 1, 2, 3\n", "bad_number", 4},
      {"v 1,234 0.5 1\n", "bad_number", 4},
      {"v1 2 3\n", "syntax", 4},
      {"v\xC2\xA0"
       "1 2 3\n",
       "syntax", 4},
      {"f 1 2 3\n1 2\n", "syntax", 5},
      {"# cut " + std::string(512, '\0') + "2 3\n", "corrupt", 4}};
  for (const auto& [text, code, line] : faults) {
    EXPECT_TRUE(agrees(cpu_record(kTriangle + text), {{"error", {{"code", code}, {"line", line}}}}, 0))
        << text;
  }
}

TEST(Obj, QuirksThatLeaveTheGeometrySoundAreWarnings) {
  const std::vector<std::pair<std::string, std::string>> quirks = {
      {"v 0,5 1,25e1 \xE2\x88\x92"
       "1\n",
       "decimal_comma"},
      {"vt\n", "bad_texcoord"},
      {"vn 1 2\n", "bad_normal"},
      {"p 1/4\n", "missing_texcoord"},
      {"l 1//-1 2\n", "missing_normal"},
      {"frobnicate 1\n", "unknown_statement"},
      {"surf 0 1 \\\n 0 1\n", "free_form"},
      {std::string("g name\0\n", 8), "stray_bytes"},
      {"mtllib nowhere.mtl\n", "missing_material_library"}};
  for (const auto& [text, code] : quirks) {
    const Json report = cpu_record(kTriangle + text + "F 1.0 2 3e0\n");
    EXPECT_TRUE(
        agrees(report, {{"area", {{"total", 0.5}}}, {"warnings", {{{"code", code}, {"line", 4}}}}}, 0))
        << text;
    EXPECT_EQ(report["warnings"].size(), 1) << text;
  }
}

TEST(Obj, PartsAreNamesThatOwnAFaceInOrderOfTheirFirst) {
  const Json report =
      cpu_record(std::string(kTriangle) +
                     "f 1 2 3\ng unused\ng b c\nf 1 2 3\ng caf\xE9\nf 1 2 3\ng b c # again\nf 1 2 3\n",
                 in_detail(PartKind::kGroup));
  EXPECT_TRUE(agrees(report,
                     Json::parse(R"({"counts": {"groups": 2}, "parts": [{"name": null, "triangles": 1},
    {"name": "b c", "triangles": 2, "area": 1}, {"name": "café", "triangles": 1}]})"),
                     0));
}

TEST(Obj, AgreesWithTinyobjloader) {
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    const std::string text = "g all\n" + random_soup(random).obj();
    const Json theirs = cpu_record(text, {.load = {.use_tinyobjloader = true}});
    const Json ours = cpu_record(text);
    ASSERT_EQ(theirs["file"]["reader"], "tinyobjloader");
    ASSERT_TRUE(agrees(theirs,
                       {{"counts", ours["counts"]},
                        {"bounds", ours["bounds"]},
                        {"area", ours["area"]},
                        {"topology", ours["topology"]}},
                       1e-12));
  }
  for (const char* face : {"f 1 2 9\n", "f 1 2 3 9\n"}) {
    EXPECT_EQ(
        cpu_record(std::string(kTriangle) + face, {.load = {.use_tinyobjloader = true}})["error"]["code"],
        "bad_index");
  }
}

}  // namespace
}  // namespace meshgauge::testing
