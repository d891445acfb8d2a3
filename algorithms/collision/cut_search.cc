#include "algorithms/collision/cut_search.h"

#include <bit>
#include <numeric>
#include <set>

#include "algorithms/collision/enclosing.h"
#include "core/instructions.h"
#include "mesh/even_samples.h"

namespace meshgauge {
namespace {

constexpr size_t kSamples = 256;
constexpr size_t kRollouts = 16;

struct SampleSet {
  std::array<uint64_t, kSamples / 64> words{};

  void add(size_t sample) { words[sample / 64] |= uint64_t{1} << sample % 64; }

  SampleSet among(const SampleSet& other, bool is_in_other) const {
    SampleSet result;
    for (size_t word = 0; word < words.size(); ++word)
      result.words[word] = words[word] & (is_in_other ? other.words[word] : ~other.words[word]);
    return result;
  }

  int count() const {
    int sum = 0;
    for (const uint64_t word : words) sum += std::popcount(word);
    return sum;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (size_t word = 0; word < words.size(); ++word) {
      for (uint64_t rest = words[word]; rest != 0; rest &= rest - 1)
        visit(word * 64 + std::countr_zero(rest));
    }
  }

  auto operator<=>(const SampleSet&) const = default;
};

struct SurfaceSample {
  Vec3 position;
  Vec3 normal;  // Zero for a vertex of the hull.
};

// Spread over the surface and the hull's vertices, and denser around the worst place.
std::vector<SurfaceSample> take_samples(const CutProblem& problem) {
  constexpr size_t kDrawn = 4 * kSamples;
  std::vector<SurfaceSample> drawn;
  const std::vector<Vec3>& corners = problem.hull.points;
  for (const uint32_t corner : spread_among(corners, {}, kSamples / 4)) drawn.push_back({corners[corner]});
  std::vector<double> weights(drawn.size(), 3);
  for (const auto& [facet, position] : even_samples(problem.facets, kDrawn)) {
    drawn.push_back({position, normalized(problem.facets[facet].scaled_normal())});
    weights.push_back(length(position - problem.stand_out.where) < 2 * problem.stand_out.at_most ? 4 : 1);
  }
  std::vector<Vec3> positions(drawn.size());
  std::ranges::transform(drawn, positions.begin(), &SurfaceSample::position);
  std::vector<SurfaceSample> samples;
  for (const uint32_t number : spread_among(positions, weights, kSamples)) samples.push_back(drawn[number]);
  return samples;
}

class CutSearch {
 public:
  CutSearch(const CutProblem& problem, Workers& workers)
      : problem_(problem), workers_(workers), samples_(take_samples(problem)) {
    for (size_t sample = 0; sample < samples_.size(); ++sample) all_.add(sample);
  }

  std::optional<HalfSpace> run() {
    if (!find_conflicts(problem_.depth) && !find_conflicts(problem_.depth * 0.6)) return std::nullopt;
    propose_cuts();
    std::vector<std::pair<int, size_t>> ranked;
    ranked.reserve(cuts_.size());
    for (size_t cut = 0; cut < cuts_.size(); ++cut)
      ranked.emplace_back(-conflicts_ended(all_, cuts_[cut].below), cut);
    std::ranges::sort(ranked);
    if (ranked.empty() || ranked[0].first == 0) return std::nullopt;
    ranked.resize(lesser(ranked.size(), kRollouts));
    std::vector<int> parts(ranked.size());
    workers_.run(ranked.size(), [&](size_t rank, unsigned /*worker*/) {
      const SampleSet& below = cuts_[ranked[rank].second].below;
      parts[rank] =
          best_instructions() == Instructions::kAvx2 ? count_parts_with_popcnt(below) : count_parts(below);
    });
    return cuts_[ranked[std::ranges::min_element(parts) - parts.begin()].second].space;
  }

 private:
  struct Cut {
    HalfSpace space;
    SampleSet below;
  };

  bool find_conflicts(double depth) {
    std::vector<SampleSet> earlier(samples_.size());
    workers_.run_ranges(samples_.size(), 16, [&](size_t begin, size_t end) {
      for (size_t one = begin; one < end; ++one) {
        for (size_t other = 0; other < one; ++other) {
          if (problem_.grid.strays(samples_[one].position, samples_[other].position, depth))
            earlier[one].add(other);
        }
      }
    });
    conflicts_ = earlier;
    for (size_t one = 0; one < earlier.size(); ++one)
      earlier[one].for_each([&](size_t other) { conflicts_[other].add(one); });
    return std::ranges::any_of(earlier, [](const SampleSet& set) { return set != SampleSet(); });
  }

  void propose(Vec3 normal, double offset) {
    Cut cut{{normal, offset}};
    for (size_t sample = 0; sample < samples_.size(); ++sample) {
      if (cut.space.height_of(samples_[sample].position) <= 0) cut.below.add(sample);
    }
    if (cut.below != SampleSet() && cut.below != all_ &&
        known_.insert(std::min(cut.below, all_.among(cut.below, false))).second)
      cuts_.push_back(cut);
  }

  // Of planes that part the samples alike, the first is kept, so those along faces come first.
  void propose_cuts() {
    constexpr size_t kAlongFaces = 80;
    constexpr size_t kBetweenPairs = 24;
    constexpr int kSlices = 12;
    for (size_t sample = 0; sample < samples_.size() && cuts_.size() < kAlongFaces; ++sample) {
      const auto [position, normal] = samples_[sample];
      if (is_zero(normal) || conflicts_[sample] == SampleSet()) continue;
      for (const double side : {1.0, -1.0})
        propose(normal, dot(normal, position) + side * problem_.clearance);
    }
    const Axes own = principal_box(problem_.hull.points).axes;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}, own.x, own.y, own.z}) {
      propose(axis, dot(axis, problem_.stand_out.where));
      const double low = -supporting(axis * -1, problem_.hull.points).offset;
      const double high = supporting(axis, problem_.hull.points).offset;
      // Faces often lie at round shares of the size, and a cut in one would give it to the wrong side.
      for (int slice = 1; slice < kSlices; ++slice)
        propose(axis, low + (high - low) * (slice + 0.0137) / kSlices);
    }
    for (size_t one = 0, most = cuts_.size() + kBetweenPairs; one < samples_.size() && cuts_.size() < most;
         ++one) {
      const Vec3 from = samples_[one].position;
      Vec3 way{kInfinity, 0, 0};
      conflicts_[one].for_each([&](size_t other) {
        if (squared_length(samples_[other].position - from) < squared_length(way))
          way = samples_[other].position - from;
      });
      if (is_finite(way.x)) propose(normalized(way), dot(normalized(way), from + way * 0.5013));
    }
  }

  int conflicts_ended(const SampleSet& set, const SampleSet& below) const {
    SampleSet few = set.among(below, true);
    SampleSet many = set.among(below, false);
    if (few.count() > many.count()) std::swap(few, many);
    int sum = 0;
    few.for_each([&](size_t sample) { sum += conflicts_[sample].among(many, true).count(); });
    return sum;
  }

  // After this cut, and then each time the one that ends the most conflicts.
  int count_parts(const SampleSet& first_cut) const {
    int parts = 0;
    for (std::vector<SampleSet> open{first_cut, all_.among(first_cut, false)}; !open.empty();) {
      const SampleSet whole = open.back();
      open.pop_back();
      SampleSet set;
      whole.for_each([&](size_t sample) {
        if (conflicts_[sample].among(whole, true) != SampleSet()) set.add(sample);
      });
      const Cut* best = nullptr;
      int most = 0;
      for (size_t cut = 0; cut < cuts_.size() && set != SampleSet(); ++cut) {
        if (const int ended = conflicts_ended(set, cuts_[cut].below); ended > most)
          std::tie(most, best) = std::pair(ended, &cuts_[cut]);
      }
      if (best == nullptr) {
        parts += set == SampleSet() ? 1 : 2;
      } else {
        open.insert(open.end(), {set.among(best->below, true), set.among(best->below, false)});
      }
    }
    return parts;
  }

  [[gnu::flatten]] MG_AVX2 int count_parts_with_popcnt(const SampleSet& first_cut) const {
    return count_parts(first_cut);
  }

  const CutProblem& problem_;
  Workers& workers_;
  std::vector<SurfaceSample> samples_;
  SampleSet all_;
  std::vector<SampleSet> conflicts_;
  std::vector<Cut> cuts_;
  std::set<SampleSet> known_;
};

}  // namespace

HalfSpace choose_cut(const CutProblem& problem, Workers& workers) {
  if (const std::optional<HalfSpace> cut = CutSearch(problem, workers).run()) return *cut;
  // The flaw is too small for the samples, or comes from the limit on vertices. Halves have less of either.
  const BoundingObb box = principal_box(problem.hull.points);
  return {box.axes.z, dot(box.axes.z, box.center) + 0.00137 * box.size.z};
}

}  // namespace meshgauge
