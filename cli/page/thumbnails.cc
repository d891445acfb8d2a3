#include "cli/page/thumbnails.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "app/backends/tasks/render.h"
#include "app/operations/render.h"
#include "cli/batch_console.h"
#include "cli/command.h"
#include "io/text.h"

namespace meshgauge::cli {
namespace {

PictureRequest thumbnail_request(bool shows_defects, std::optional<UpAxis> up) {
  return {.width = 256,
          .height = 192,
          .up = up,
          .show = shows_defects ? RenderMode::kDefects : RenderMode::kShaded};
}

Workload with_picture(Workload workload, const PictureRequest& request) {
  workload.points = request.size_in_points();
  workload.point_seconds = request.seconds_of_one_core();
  return workload;
}

// Empty unless it is a PNG of a usual size.
std::string small_png_at(const std::string& path) {
  constexpr size_t kMaxBytes = 1 << 20;
  std::error_code missing;
  if (std::filesystem::file_size(path, missing) > kMaxBytes || missing) return "";
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  return bytes.starts_with("\x89PNG") ? bytes : "";
}

}  // namespace

void Thumbnails::offer(const Json& record, const CollectionRow& row) {
  const size_t number = rows_++;
  if (record.contains("error")) return;
  const Json& file = record.at("file");
  Wish wish{row.troubles,
            number,
            path_from_json(file),
            only_if(file.contains("bytes"), file.value("bytes", uint64_t{0})),
            format_named(file.value("format", "")),
            row.has_marks || record.value("passed", Json()) == false,
            record.contains("picture") ? path_from_json(record["picture"]) : ""};
  if (record.contains("signature")) may_be_favoured_.emplace(number, wish);
  keep(std::move(wish));
}

void Thumbnails::keep(Wish wish) {
  wishes_.insert(std::move(wish));
  if (wishes_.size() > most_) wishes_.erase(std::prev(wishes_.end()));
}

void Thumbnails::favour(std::span<const size_t> rows) {
  for (const size_t row : rows.first(std::min(rows.size(), kFavouredInAGroup))) {
    auto offered = may_be_favoured_.extract(row);
    if (offered.empty()) continue;
    wishes_.erase(offered.mapped());
    offered.mapped().group = rows.front();
    keep(std::move(offered.mapped()));
  }
}

Json Thumbnails::picture_of(const Wish& wish, const Job& job, Engine& engine,
                            const JobResources& resources) const {
  const PictureRequest request = thumbnail_request(wish.shows_defects, up_);
  const LoadOptions load{.format = wish.format, .asset_root = asset_root_};
  const Input input = open_input(job.path, load, {job.origin.get(), resources.bytes_read});
  if (wish.bytes && input.stored_bytes != wish.bytes)
    return {wish.row, nullptr, "changed since it was measured"};
  Picture picture;
  const auto draw = [&](Backend& backend) {
    Timeline timeline;
    picture = backend.load(input, load, needs_of(request), timeline)->run(RenderTask{request}, timeline);
  };
  resources.run(engine, with_picture(workload_of(input, load, needs_of(request)), request), draw);
  return {wish.row, base64_of(png_of(picture))};
}

void Thumbnails::draw(Engine& engine, PageFile& page) const {
  std::vector<const Wish*> wishes;
  std::vector<Job> jobs;
  size_t missing = 0;
  for (const Wish& wish : wishes_) {
    if (const std::string png = small_png_at(wish.difference); !png.empty()) {
      page.add("thumbnails", {wish.row, base64_of(png)});
    } else if (can_be_read_again(wish.path)) {
      wishes.push_back(&wish);
      jobs.push_back({wish.path, wish.bytes.value_or(1)});
    } else {
      page.add("thumbnails", {wish.row, nullptr, "file not found"});
      ++missing;
    }
  }
  if (missing > 0) {
    complain(fmt::format(
        "{} of {} meshes weren't found, so they have no picture; paths count from the current folder",
        missing, wishes_.size()));
  }
  const auto wish_of = [&](const Job& job) -> const Wish& { return *wishes[&job - jobs.data()]; };
  const Batch batch{engine,
                    [&](const Job& job) {
                      const PictureRequest request = thumbnail_request(wish_of(job).shows_defects, up_);
                      return with_picture(guess_workload(job.path, job.bytes, {}, needs_of(request)),
                                          request);
                    },
                    [&](const Job& job, const JobResources& resources) {
                      return Outcome{picture_of(wish_of(job), job, engine, resources).dump()};
                    },
                    [&](const Job& job, const Error& error) {
                      return Outcome{Json{wish_of(job).row, nullptr, as_utf8(error.what())}.dump()};
                    },
                    true};
  run_on_console(batch, jobs, ProgressMode::kAuto, [&](std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) page.add("thumbnails", Json::parse(outcome.text));
  });
}

}  // namespace meshgauge::cli
