// At first each file leads a group of its own. In each pass, the leaders are compared with the nearest
// earlier leaders, all at once. One that matches joins that group, with its followers, and their bounds add
// up.
#include "algorithms/duplicates/grouping.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <unordered_map>

#include "algorithms/duplicates/signature_index.h"
#include "core/workers.h"

namespace meshgauge {
namespace {

class Grouper {
 public:
  Grouper(std::span<const KnownShape> shapes, Motion motion, Length limit, unsigned threads)
      : shapes_(shapes), motion_(motion), limit_(limit), workers_(threads), is_active_(shapes.size(), 1) {}

  Grouping run(const ProvePairs& prove) {
    constexpr int kMaxPasses = 12;
    for (int pass = 0; pass < kMaxPasses; ++pass) {
      const std::vector<FilePair> pairs = shortlist();
      if (pairs.empty()) break;
      const std::vector<Alignment> proofs = prove(pairs);
      for (size_t number = 0; number < pairs.size(); ++number) take(pairs[number], proofs[number]);
    }
    Grouping result;
    for (const auto& [leader, group] : groups_) {
      if (group.followers.empty()) continue;
      std::vector<Duplicate>& files = result.groups.emplace_back(1, Duplicate{leader});
      for (const uint32_t file : group.followers) files.push_back(memberships_.at(file).duplicate);
      std::ranges::sort(files, {}, &Duplicate::file);
    }
    for (const auto& [file, tried] : tried_)
      result.crowded_files += is_leader(file) && tried.is_crowded ? 1 : 0;
    return result;
  }

 private:
  using Neighbour = SignatureIndex::Neighbour;

  struct Group {
    double limit = 0;
    std::vector<uint32_t> followers;
  };

  struct Membership {
    uint32_t leader;
    Duplicate duplicate;
  };

  struct Tried {
    std::vector<uint32_t> files;
    size_t failures = 0;
    bool is_crowded = false;
  };

  bool is_leader(uint32_t file) const { return !memberships_.contains(file); }

  SignatureIndex::Key key_of(const Signature& signature, double unit) const {
    SignatureIndex::Key key{};
    std::ranges::copy(signature.shape, key.begin());
    if (motion_ != Motion::kSimilar)
      key[Signature::kSize] = static_cast<float>(std::log(signature.radius * unit));
    // From the origin, since a change of the up axis turns the mesh about that.
    if (motion_ == Motion::kInPlace)
      key.back() = static_cast<float>(std::log1p(length(signature.centroid) / signature.radius));
    return key;
  }

  SignatureIndex index_of_leaders(bool in_metres) const {
    std::vector<SignatureIndex::Entry> entries;
    for (uint32_t file = 0; file < shapes_.size(); ++file) {
      const auto& [signature, unit] = shapes_[file];
      if (signature && is_leader(file) && (unit || !in_metres))
        entries.push_back({key_of(*signature, in_metres ? unit.value_or(1) : 1), file});
    }
    return SignatureIndex(std::move(entries));
  }

  float reach_of(uint32_t file) const {
    const double diagonal = 2 * shapes_[file].signature.value().radius;  // It is no less.
    return static_cast<float>(Signature::reach_for(limit_.given(diagonal) / diagonal));
  }

  // Nearly all duplicates have signatures that are far nearer than the reach, so the others get fewer tries.
  size_t failures_allowed(uint32_t file, const Neighbour& neighbour) const {
    return std::sqrt(neighbour.squared_distance) <= reach_of(file) / 4 ? Grouping::kMaxFailures : 2;
  }

  // The untried ones among its nearest, as pairs of it and a neighbour.
  void add_candidates(const SignatureIndex& index, const SignatureIndex::Entry& entry,
                      std::vector<std::pair<uint32_t, Neighbour>>& candidates) const {
    static const Tried nothing;
    const auto found = tried_.find(entry.file);
    const Tried& tried = found == tried_.end() ? nothing : found->second;
    for (const Neighbour& neighbour : index.nearest_before(
             entry, reach_of(entry.file), tried.files.size() + greater<size_t>(1, tried.failures))) {
      if (std::ranges::count(tried.files, neighbour.file) == 0)
        candidates.emplace_back(entry.file, neighbour);
    }
  }

  // Sizes are compared in metres where both files have a unit, and as bare numbers otherwise.
  std::vector<std::pair<uint32_t, Neighbour>> find_candidates() {
    std::vector<std::pair<uint32_t, Neighbour>> candidates;
    std::mutex mutex;
    for (const bool in_metres : {false, true}) {
      if (in_metres && motion_ == Motion::kSimilar) break;
      const SignatureIndex index = index_of_leaders(in_metres);
      workers_.run_ranges(index.entries().size(), 1024, [&](size_t begin, size_t end) {
        std::vector<std::pair<uint32_t, Neighbour>> own;
        for (const SignatureIndex::Entry& entry : index.entries().subspan(begin, end - begin)) {
          if (is_active_[entry.file] != 0) add_candidates(index, entry, own);
        }
        const std::scoped_lock lock(mutex);
        candidates.insert(candidates.end(), own.begin(), own.end());
      });
    }
    std::ranges::sort(candidates);
    return candidates;
  }

  // A file gets more at once with each failure, so that few passes are needed.
  std::vector<FilePair> shortlist() {
    const auto candidates = find_candidates();
    std::ranges::fill(is_active_, 0);
    std::vector<FilePair> pairs;
    size_t taken = 0;
    for (const auto& [file, neighbour] : candidates) {
      if (pairs.empty() || pairs.back().second != file) taken = 0;
      Tried& tried = tried_[file];
      const size_t allowed = failures_allowed(file, neighbour);
      tried.is_crowded = tried.failures >= allowed;
      if (tried.failures + taken >= allowed || taken >= greater<size_t>(1, tried.failures) ||
          std::ranges::count(tried.files, neighbour.file) > 0) {
        continue;
      }
      ++taken;
      tried.files.push_back(neighbour.file);
      pairs.push_back({neighbour.file, file});
      is_active_[file] = 1;
    }
    return pairs;
  }

  static Duplicate by_way_of(const Duplicate& middle, const Duplicate& own) {
    return {own.file, middle.onto_first * own.onto_first,
            middle.max_distance + middle.onto_first.scale() * own.max_distance};
  }

  // A file whose bound has grown past the limit leads again, and gets a proof of its own in a later pass.
  void take(FilePair pair, const Alignment& proof) {
    if (!is_leader(pair.second)) return;
    if (!proof.max_distance) {
      ++tried_[pair.second].failures;
      return;
    }
    Membership joining{pair.first, {pair.second, proof.transform, *proof.max_distance}};
    if (is_leader(pair.first)) {
      groups_[pair.first].limit = proof.limit;
    } else {
      const Membership& middle = memberships_.at(pair.first);
      joining = {middle.leader, by_way_of(middle.duplicate, joining.duplicate)};
    }
    Group& group = groups_.at(joining.leader);
    if (joining.duplicate.max_distance > group.limit) return;
    memberships_.emplace(pair.second, joining);
    group.followers.push_back(pair.second);

    const auto own_group = groups_.extract(pair.second);
    if (own_group.empty()) return;
    for (const uint32_t file : own_group.mapped().followers) {
      Membership& membership = memberships_.at(file);
      membership = {joining.leader, by_way_of(joining.duplicate, membership.duplicate)};
      if (membership.duplicate.max_distance <= group.limit) {
        group.followers.push_back(file);
      } else {
        memberships_.erase(file);
        is_active_[file] = 1;
      }
    }
  }

  std::span<const KnownShape> shapes_;
  Motion motion_;
  Length limit_;
  Workers workers_;
  std::vector<uint8_t> is_active_;    // By file: whether it may still have a neighbour to try.
  std::map<uint32_t, Group> groups_;  // By leader.
  std::unordered_map<uint32_t, Membership> memberships_;
  std::unordered_map<uint32_t, Tried> tried_;
};

}  // namespace

Grouping group_duplicates(std::span<const KnownShape> shapes, Motion motion, Length limit, unsigned threads,
                          const ProvePairs& prove) {
  return Grouper(shapes, motion, limit, threads).run(prove);
}

}  // namespace meshgauge
