#include "tests/support/multi_mesh.h"

#include <algorithm>
#include <numeric>

#include "app/backends/device_multi_mesh.h"
#include "tests/support/dialects.h"
#include "tests/support/solids.h"

namespace meshgauge::testing {
namespace {

using multi_mesh::Launch;

class ShuffledDevice final : public multi_mesh::Device {
 public:
  explicit ShuffledDevice(FakeCard card) : card_(std::move(card)) {}

  std::shared_ptr<char> allocate(size_t bytes) override {
    if (bytes > card_.free_memory) throw Error(ErrorCode::kDeviceMemory, "the card is full");
    card_.free_memory -= bytes;
    const auto memory = std::make_shared<std::vector<char>>(bytes, kGarbage);
    return {memory->data(), [this, memory](char*) { card_.free_memory += memory->size(); }};
  }

  std::span<char> next_slot() override {
    slot_.assign(kSlotBytes, kGarbage);
    return slot_;
  }

  void send(std::span<const char> bytes, char* to) override { std::ranges::copy(bytes, to); }

  std::span<const char> fetch(const char* from, size_t bytes) override {
    card_.before_fetch();
    return {from, std::min(bytes, kSlotBytes)};
  }

  void fill(const Launch& launch) override { for_each<multi_mesh::FillWords>(*this, launch); }
  void copy(const Launch& launch) override { for_each<multi_mesh::CopyBytes>(*this, launch); }

  void sort(const multi_mesh::Segments& segments) override {
    for (size_t segment = 0; segment < segments.count; ++segment) {
      std::multimap<uint64_t, uint32_t> pairs;
      size_t at = segments.starts[segment];
      for (size_t each = at; each < segments.starts[segment + 1]; ++each)
        pairs.emplace(segments.keys[each], segments.values[each]);
      EXPECT_TRUE(segments.bits == 64 || pairs.rbegin()->first >> segments.bits == 0) << "a key is too wide";
      for (const auto& [key, value] : pairs) {
        segments.keys[at] = key;
        segments.values[at++] = value;
      }
    }
  }

  template <class Kernel>
  static void for_each(Device& device, const Launch& launch) {
    for_each_unit<Kernel>(device, launch, multi_mesh::kItemsPerUnit<Kernel>,
                          [](const Kernel& kernel, size_t begin, size_t end, auto* /*tile*/) {
                            while (end > begin) kernel(--end);
                          });
  }

  template <class Kernel>
  static void tile_totals(Device& device, const Launch& launch) {
    for_each_unit<Kernel, typename Kernel::Total>(
        device, launch, kTileItems, [](const Kernel& kernel, size_t begin, size_t end, auto* tile) {
          *tile = cpu::add_tile(kernel, begin, end);
        });
  }

  template <class Kernel>
  static void emit(Device& device, const Launch& launch) {
    for_each_unit<Kernel, typename Kernel::Total>(
        device, launch, kTileItems, [](const Kernel& kernel, size_t begin, size_t end, auto* tile) {
          for (typename Kernel::Total total = *tile; begin < end; ++begin) {
            const auto before = total;
            kernel(begin, total);
            kernel.emit(begin, before);
          }
        });
  }

 private:
  // So small that most files and many results span several.
  static constexpr size_t kSlotBytes = 1024;
  static constexpr char kGarbage = '\xA5';

  template <class Kernel, class Total = char, class Body>
  static void for_each_unit(Device& device, const Launch& launch, size_t items, const Body& body) {
    for (const size_t number : static_cast<ShuffledDevice&>(device).shuffled(launch.unit_count)) {
      const auto [task, unit] = launch.unit<Kernel>(number);
      body(task.kernel, unit * items, std::min(task.count, (unit + 1) * items),
           task.tiles == nullptr ? nullptr : static_cast<Total*>(task.tiles) + unit);
    }
  }

  std::vector<size_t> shuffled(size_t count) {
    std::vector<size_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::shuffle(numbers, random_);
    return numbers;
  }

  FakeCard card_;
  std::vector<char> slot_;
  Random random_{1};
};

// A base class, so that it is constructed before the runner.
struct WithDevice {
  ShuffledDevice device;
};

struct ShuffledMultiMeshRunner final : WithDevice, DeviceMultiMeshRunner<ShuffledDevice> {
  explicit ShuffledMultiMeshRunner(const FakeCard& card)
      : WithDevice{ShuffledDevice(card)}, DeviceMultiMeshRunner(device, card.memory) {}
};

Asked named(Asked asked, const std::string& name) {
  asked.name = name;
  return asked;
}

}  // namespace

std::unique_ptr<MultiMeshRunner> shuffled_multi_mesh_runner(const FakeCard& card) {
  return std::make_unique<ShuffledMultiMeshRunner>(card);
}

NamedFiles mixed_files(int random_meshes) {
  NamedFiles files(sample_files().begin(), sample_files().end());
  Random random(8);
  for (int number = 0; number < random_meshes; ++number) {
    const Soup soup = joined({torus(3 + below(random, 60), 3 + below(random, 40)), random_soup(random)});
    const std::array forms{&Soup::obj, &Soup::stl, &Soup::ply, &Soup::glb, &Soup::off, &Soup::text_stl};
    files.emplace_back("random", (soup.*forms.at(number % forms.size()))());
    files.emplace_back("dialect",
                       random_obj(number, number % 2 == 0 ? Dialect::kCommon : Dialect::kRare, random));
  }
  return files;
}

std::vector<Json> records_from(MultiMeshRunner& runner, const NamedFiles& files, const Asked& asked) {
  std::vector<Json> records(files.size());
  const auto measure = [&](size_t mesh, Backend& backend) {
    records[mesh] = record_from(backend, files[mesh].second, named(asked, files[mesh].first));
  };
  runner.run(files.size(), measure, [](bool) {});
  return records;
}

::testing::AssertionResult same_as_on_cpu(MultiMeshRunner& runner, const NamedFiles& files,
                                          const Asked& asked) {
  const std::vector<Json> records = records_from(runner, files, asked);
  for (size_t mesh = 0; mesh < files.size(); ++mesh) {
    const Json expected = cpu_record(files[mesh].second, named(asked, files[mesh].first));
    if (records[mesh].dump() == expected.dump()) continue;
    return ::testing::AssertionFailure() << files[mesh].first << ", file " << mesh << ": "
                                         << Json::diff(expected, records[mesh]).dump().substr(0, 1000);
  }
  return ::testing::AssertionSuccess();
}

}  // namespace meshgauge::testing
