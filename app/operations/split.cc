#include "app/operations/split.h"

#include <fmt/format.h>

#include <numeric>

#include "core/exec/disjoint_sets.h"
#include "io/text.h"
#include "io/wording.h"
#include "mesh/submesh.h"

namespace meshgauge {
namespace {

constexpr size_t kMaxParts = 10'000;

std::vector<SplitMesh::Part> parts_by_labels(const Labels& labels, size_t triangles) {
  std::vector<SplitMesh::Part> parts;
  for (const std::string& name : labels.names()) parts.push_back({as_utf8(name)});
  parts.push_back({"unnamed"});
  for (uint32_t triangle = 0; triangle < triangles; ++triangle)
    parts[lesser<size_t>(labels.name_of(triangle), parts.size() - 1)].triangles.push_back(triangle);
  if (parts.back().triangles.empty()) parts.pop_back();
  return parts;
}

// In the order of their first triangles.
std::vector<SplitMesh::Part> parts_by_components(const HostMesh& mesh) {
  std::vector<uint32_t> parents(mesh.positions.size());
  std::iota(parents.begin(), parents.end(), 0);
  const DisjointSets sets{parents.data()};
  for (const auto [a, b, c] : mesh.triangles) {
    sets.join(a, b);
    sets.join(a, c);
  }
  std::vector<uint32_t> numbers(parents.size(), kNone);
  std::vector<SplitMesh::Part> parts;
  for (uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    uint32_t& number = numbers[sets.find(mesh.triangles[triangle].a)];
    if (number == kNone) {
      number = static_cast<uint32_t>(parts.size());
      parts.push_back({std::to_string(number)});
    }
    parts[number].triangles.push_back(triangle);
  }
  return parts;
}

}  // namespace

std::string as_part_of_file_name(std::string name) {
  constexpr size_t kMaxBytes = 80;
  size_t end = lesser(name.size(), kMaxBytes);
  while (end < name.size() && (name[end] & 0xC0) == 0x80) --end;
  name.resize(end);
  std::ranges::replace_if(
      name, [](uint8_t letter) { return letter < 0x80 && std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name;
}

std::string path_with_suffix(const std::string& path, std::string_view suffix) {
  const size_t dot = path.rfind('.');
  return fmt::format("{}-{}{}", path.substr(0, dot), suffix, path.substr(dot));
}

void merge_objects(HostMesh& mesh) {
  mesh.info.objects = mesh.info.groups = {};
  mesh.info.objects.end(mesh.triangles.size());
  mesh.info.groups.end(mesh.triangles.size());
  mesh.info.instances.clear();
}

SplitMesh::SplitMesh(HostMesh mesh, SplitBy by, bool merges_each, const std::string& path)
    : whole_(std::move(mesh)), merges_each_(merges_each) {
  const HostMesh& whole = whole_;
  const MeshInfo& info = whole.info;
  if (whole.triangles.empty())
    throw Error(ErrorCode::kEmpty, "the mesh has no triangles, so it can't be split");
  // Many programs write an OBJ's objects as groups.
  const Labels& objects =
      info.objects.names().size() < 2 && info.groups.names().size() > info.objects.names().size()
          ? info.groups
          : info.objects;
  parts_ = by == SplitBy::kComponent
               ? parts_by_components(whole)
               : parts_by_labels(by == SplitBy::kMaterial ? info.materials : objects, whole.triangles.size());
  if (parts_.size() > kMaxParts) {
    throw Error(ErrorCode::kLimit, fmt::format("it has {} parts, over the limit of {} files{}",
                                               with_thousands(parts_.size()), with_thousands(kMaxParts),
                                               by == SplitBy::kComponent ? "; --weld may join them" : ""));
  }
  std::map<std::string, size_t> uses;  // Some file systems ignore the case.
  for (Part& part : parts_) {
    const std::string name = as_part_of_file_name(part.name);
    const size_t use = ++uses[lower_case(name)];
    part.path = path_with_suffix(path, use == 1 ? name : fmt::format("{}.{}", name, use));
  }
}

std::vector<Warning> SplitMesh::write(const Input& input, SaveOptions options, unsigned threads,
                                      Contents gone,
                                      const std::function<void(const std::vector<Warning>&)>& check) {
  options.is_as_read = options.replaces_input = false;
  std::vector<Warning> all;
  SubmeshMaker maker(whole_);
  OutputSet files;
  for (const Part& part : parts_) {
    MeshFile file(part.path, options, threads);
    HostMesh mesh = maker.make(part.triangles);
    if (merges_each_) merge_objects(mesh);
    const std::vector<Warning> own = file.write(std::move(mesh), input, gone);
    check(own);
    file.stage_in(files);
    written_paths_.push_back(part.path);
    std::ranges::copy(file.side_paths(), std::back_inserter(written_paths_));
    std::ranges::copy_if(own, std::back_inserter(all), [&](const Warning& warning) {
      return std::ranges::none_of(all, [&](const Warning& earlier) {
        return earlier.code == warning.code &&
               (warning.code != "dropped" || earlier.message == warning.message);
      });
    });
  }
  files.commit();
  return all;
}

}  // namespace meshgauge
