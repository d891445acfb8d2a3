// Finds duplicates among more items than fit in memory. One hash table would be read at random, from disk. So
// the keys are first dealt into buckets by their hashes, and each bucket then gets a table of its own.
#pragma once

#include "core/memory_budget.h"
#include "core/spill.h"
#include "core/workers.h"
#include "mesh/duplicates_table.h"

namespace meshgauge {

// 1 if a single table will do.
inline size_t buckets_for_duplicates(size_t count) {
  constexpr size_t kAlwaysFits = size_t{1} << 18;
  constexpr size_t kBytesPerItem = 44;  // Its entry, two slots and its first.
  if (count <= kAlwaysFits || !may_spill() || kBytesPerItem * count < memory_limit()) return 1;
  return divide_up(kBytesPerItem * count, memory_limit() / 8);
}

template <class Executor, class Equality>
class DuplicatesInBuckets {
 public:
  DuplicatesInBuckets(Executor& executor, size_t count, const Equality& equality,
                      HostBuffer<uint32_t>* firsts)
      : executor_(executor), count_(count), equality_(equality), firsts_(firsts) {}

  uint64_t run() {
    uint64_t duplicates = firsts_ == nullptr ? 0 : match_within_blocks();
    const size_t buckets = buckets_for_duplicates(count_ - duplicates);
    const std::vector<size_t> ends = deal(buckets);
    for (size_t bucket = 0, begin = 0; bucket < buckets; begin = ends[bucket++])
      duplicates += match_within(std::span(entries_).subspan(begin, ends[bucket] - begin));
    if (firsts_ != nullptr) follow_firsts_of_blocks();
    return duplicates;
  }

 private:
  using Key = decltype(std::declval<Equality>().key(0));

  struct Entry {
    Key key;
    uint32_t item;
  };

  struct InBlock : Equality {
    size_t first;

    bool takes_part(size_t item) const { return Equality::takes_part(first + item); }
    Key key(size_t item) const { return Equality::key(first + item); }
  };

  struct InBucket : Equality {
    const Entry* entries;

    bool takes_part(size_t /*entry*/) const { return true; }
    Key key(size_t entry) const { return entries[entry].key; }
  };

  static constexpr size_t kBlockItems = size_t{1} << 15;

  // Most copies of a soup's corner lie close together, and then need no entries.
  uint64_t match_within_blocks() {
    *firsts_ = HostBuffer<uint32_t>(count_);
    std::atomic<uint64_t> duplicates = 0;
    executor_.workers().run_ranges(count_, kBlockItems, [&](size_t begin, size_t end) {
      Workers alone(1);
      Executor serial(alone);
      HostBuffer<uint32_t> own;
      duplicates += count_duplicates_in_one_table(serial, end - begin, InBlock{equality_, begin}, &own);
      for (size_t item = begin; item < end; ++item)
        (*firsts_)[item] = static_cast<uint32_t>(begin + own[item - begin]);
    });
    return duplicates;
  }

  // Returns where each bucket ends. Within one, the items keep their order.
  std::vector<size_t> deal(size_t buckets) {
    const size_t share = divide_up(count_, executor_.workers().size());
    std::vector places(divide_up(count_, share), std::vector<size_t>(buckets));
    const auto for_each_entry = [&](const auto& visit) {
      executor_.workers().run_ranges(count_, share, [&](size_t begin, size_t end) {
        for_each_index(begin, end, [&](size_t item) {
          if ((firsts_ != nullptr && (*firsts_)[item] != item) || !equality_.takes_part(item)) return;
          const Entry entry{equality_.key(item), static_cast<uint32_t>(item)};
          // Mixed again, or a bucket's keys would crowd into one part of its table.
          visit(entry, places[begin / share][multiply_high(mix(Equality::hash(entry.key)), buckets)]);
        });
      });
    };
    for_each_entry([](const Entry& /*entry*/, size_t& place) { ++place; });
    std::vector<size_t> ends;
    size_t total = 0;
    for (size_t bucket = 0; bucket < buckets; ++bucket) {
      for (std::vector<size_t>& of_thread : places) total += std::exchange(of_thread[bucket], total);
      ends.push_back(total);
    }
    entries_ = HostBuffer<Entry>(total);
    for_each_entry([&](const Entry& entry, size_t& place) { entries_[place++] = entry; });
    return ends;
  }

  uint64_t match_within(std::span<const Entry> bucket) {
    HostBuffer<uint32_t> own;
    const uint64_t duplicates = count_duplicates_in_one_table(
        executor_, bucket.size(), InBucket{equality_, bucket.data()}, firsts_ == nullptr ? nullptr : &own);
    executor_.for_each(own.size(), [&](size_t entry) {
      if (own[entry] != entry) (*firsts_)[bucket[entry].item] = bucket[own[entry]].item;
    });
    return duplicates;
  }

  void follow_firsts_of_blocks() {
    executor_.workers().run_ranges(count_, kBlockItems, [&](size_t begin, size_t end) {
      for (uint32_t& first : std::span(*firsts_).subspan(begin, end - begin)) {
        if (first >= begin && (*firsts_)[first] != first) first = (*firsts_)[first];
      }
    });
  }

  Executor& executor_;
  size_t count_;
  Equality equality_;
  HostBuffer<uint32_t>* firsts_;  // May be null.
  HostBuffer<Entry> entries_;
};

}  // namespace meshgauge
