#include "gpu/multi_mesh/round.h"

#include <algorithm>

namespace meshgauge::multi_mesh {
namespace {

// Results that are aligned are copied a word at a time.
size_t room_for_result(size_t bytes) { return divide_up(bytes, sizeof(uint32_t)) * sizeof(uint32_t); }

}  // namespace

Round::Tasks Round::no_fills() {
  return {[](Device& device, const Launch& launch) { device.fill(launch); }, FillWords::kName};
}

Round::Tasks Round::no_copies() {
  return {[](Device& device, const Launch& launch) { device.copy(launch); }, CopyBytes::kName};
}

void Round::Tasks::add_copy(const void* from, void* to, size_t size) {
  const size_t items = divide_up(size, sizeof(uint32_t));
  add(Task<CopyBytes>{items, nullptr, {static_cast<const char*>(from), static_cast<char*>(to), size}},
      divide_up(items, kItemsPerUnit<CopyBytes>));
}

Round::Step& Round::step_at(size_t number) {
  if (number >= steps_.size()) steps_.resize(number + 1);
  return steps_[number];
}

Round::Tasks& Round::tasks_for(size_t step, Launcher launcher, const char* name) {
  std::vector<Tasks>& launches = step_at(step).launches;
  const auto found = std::ranges::find(launches, launcher, &Tasks::launcher);
  return found != launches.end() ? *found : launches.emplace_back(Tasks{launcher, name});
}

void Round::add(size_t step, const Sort& sort) { step_at(step).sorts.push_back(sort); }

void Round::add_fill(char* buffer, size_t bytes, uint8_t byte) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const size_t words = divide_up(bytes, sizeof(uint64_t));
  fills_.add(Task<FillWords>{words, nullptr, {reinterpret_cast<uint64_t*>(buffer), byte * kEachByte}},
             divide_up(words, kItemsPerUnit<FillWords>));
}

// It lasts until the round ends.
template <class T>
T* Round::scratch(size_t count) {
  const Arena::Block block = arena_.take_past_limit(count * sizeof(T));
  arena_.give_back(block);
  return reinterpret_cast<T*>(block.address);
}

size_t Round::add_to_table(std::span<const std::byte> bytes) {
  const size_t offset = aligned(table_.size());
  table_.resize(offset);
  table_.append({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return offset;
}

void Round::plan(const Tasks& tasks) {
  if (tasks.first_units.empty()) return;
  const size_t own = add_to_table(std::as_bytes(std::span(tasks.bytes)));
  const size_t first_units = add_to_table(std::as_bytes(std::span(tasks.first_units)));
  const Launch shape{tasks.name, nullptr, nullptr, static_cast<uint32_t>(tasks.first_units.size()),
                     static_cast<uint32_t>(tasks.unit_count)};
  actions_.emplace_back([=, this, launcher = tasks.launcher](const char* table) {
    Launch launch = shape;
    launch.tasks = table + own;
    launch.first_units = reinterpret_cast<const uint32_t*>(table + first_units);
    launcher(device_, launch);
  });
}

// The lists are copied next to each other, sorted there, and copied back.
void Round::plan(std::span<const Sort> sorts) {
  if (sorts.empty()) return;
  std::vector<uint32_t> starts{0};
  for (const Sort& sort : sorts) starts.push_back(static_cast<uint32_t>(starts.back() + sort.count));
  const uint32_t items = starts.back();
  const Segments shape{scratch<uint64_t>(items),
                       scratch<uint32_t>(items),
                       scratch<uint64_t>(items),
                       scratch<uint32_t>(items),
                       nullptr,
                       static_cast<uint32_t>(sorts.size()),
                       items,
                       std::ranges::max(sorts, {}, &Sort::bits).bits};
  Tasks there = no_copies();
  Tasks back = no_copies();
  const auto both_ways = [&]<class T>(T* own, T* shared, size_t count) {
    there.add_copy(own, shared, count * sizeof(T));
    back.add_copy(shared, own, count * sizeof(T));
  };
  for (size_t number = 0; number < sorts.size(); ++number) {
    const Sort& sort = sorts[number];
    both_ways(sort.keys, shape.keys + starts[number], sort.count);
    if (sort.values != nullptr) both_ways(sort.values, shape.values + starts[number], sort.count);
  }
  plan(there);
  actions_.emplace_back(
      [shape, this, offset = add_to_table(std::as_bytes(std::span(starts)))](const char* table) {
        Segments segments = shape;
        segments.starts = reinterpret_cast<const uint32_t*>(table + offset);
        device_.sort(segments);
      });
  plan(back);
}

void Round::plan_downloads() {
  size_t bytes = 0;
  for (const Download& download : downloads_) bytes += room_for_result(download.to.size());
  char* next = scratch<char>(bytes);
  results_ = {next, bytes};
  Tasks copies = no_copies();
  for (const Download& download : downloads_) {
    copies.add_copy(download.from, next, download.to.size());
    next += room_for_result(download.to.size());
  }
  plan(copies);
}

size_t Round::launch() {
  plan(fills_);
  for (const Step& step : steps_) {
    for (const Tasks& tasks : step.launches) plan(tasks);
    plan(step.sorts);
  }
  plan_downloads();
  char* table = scratch<char>(table_.size());
  upload_queue_.write(table, table_);
  upload_queue_.send();
  for (const auto& action : actions_) action(table);
  return actions_.size();
}

void Round::deliver() {
  std::span<const char> fetched;
  for (const Download& download : downloads_) {
    for (size_t done = 0; done < download.to.size();) {
      if (fetched.empty()) {
        fetched = device_.fetch(results_.data(), results_.size());
        results_ = results_.subspan(fetched.size());
      }
      const size_t size = std::min(fetched.size(), download.to.size() - done);
      std::copy_n(fetched.data(), size, &download.to[done]);
      fetched = fetched.subspan(room_for_result(size));
      done += size;
    }
  }
  clear();
  arena_.reuse_freed();
}

void Round::clear() {
  fills_ = no_fills();
  steps_.clear();
  downloads_.clear();
  table_.clear();
  actions_.clear();
}

}  // namespace meshgauge::multi_mesh
