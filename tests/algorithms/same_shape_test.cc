#include "algorithms/duplicates/grouping.h"
#include "algorithms/duplicates/signature_index.h"
#include "tests/support/aligning.h"

namespace meshgauge::testing {
namespace {

TEST(Aligning, EveryBackEndAgrees) {
  expect_same_alignments(shuffled_backend());
  expect_same_alignments_in_a_group(*shuffled_multi_mesh_runner());
}

TEST(Aligning, SymmetricAndDegenerateShapesGoOntoTheirCopies) {
  Random random(3);
  const Soup segment{{{0, 0, 0}, {1, 2, 3}}, {}};
  const Soup point{{{1, 2, 3}}, {}};
  for (const Soup& soup :
       {box({1, 1, 1}), sphere(2), cylinder(37, 0), disc(20, 0), strip(1), torus(16, 8), segment, point}) {
    const std::string copy = shifted(turned(soup, random), {1e5, -2e6, 30}).renumbered(random).obj();
    EXPECT_TRUE(compare_on(*make_cpu_backend(2), soup.obj(), copy, {.freedom = {Motion::kRigid}}).passed())
        << soup.triangles.size();
  }
}

TEST(Duplicates, TheIndexFindsWhatAFullSearchFinds) {
  Random random(1);
  std::vector<SignatureIndex::Entry> entries(700);
  for (uint32_t file = 0; file < entries.size(); ++file) {
    entries[file].file = file;
    for (size_t axis = 0; axis < 4; ++axis)
      entries[file].key.at(axis) = static_cast<float>(below(random, 64)) / 64;
  }
  const SignatureIndex index(entries);
  for (const SignatureIndex::Entry& entry : entries) {
    std::vector<SignatureIndex::Neighbour> expected;
    for (const SignatureIndex::Entry& other : std::span(entries).first(entry.file)) {
      float square = 0;
      for (size_t axis = 0; axis < 4; ++axis)
        square += (entry.key.at(axis) - other.key.at(axis)) * (entry.key.at(axis) - other.key.at(axis));
      if (square <= 0.0625F) expected.push_back({square, other.file});
    }
    std::ranges::sort(expected);
    expected.resize(std::min<size_t>(expected.size(), 3));
    EXPECT_TRUE(std::ranges::equal(index.nearest_before(entry, 0.25, 3), expected, {},
                                   &SignatureIndex::Neighbour::file, &SignatureIndex::Neighbour::file));
  }
}

TEST(Duplicates, ProofsGrowLinearlyHoweverAlikeTheFilesAre) {
  const std::vector<KnownShape> shapes(3000, {Signature{.radius = 1}, std::nullopt});
  for (const bool are_same : {true, false}) {
    size_t proofs = 0;
    const auto prove = [&](std::span<const FilePair> pairs) {
      proofs += pairs.size();
      return std::vector(pairs.size(), Alignment{{}, only_if(are_same, 0.0), 1});
    };
    const Grouping grouping = group_duplicates(shapes, Motion::kSimilar, {0.5, true}, 2, prove);
    EXPECT_LE(proofs, shapes.size() * (are_same ? 1 : Grouping::kMaxFailures));
    EXPECT_EQ(grouping.groups.size(), are_same ? 1 : 0);
    EXPECT_EQ(grouping.crowded_files > 0, !are_same);
  }
}

}  // namespace
}  // namespace meshgauge::testing
