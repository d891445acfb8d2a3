#include "cli/page/thumbnails.h"

#include <filesystem>

#include "cli/batch_console.h"
#include "cli/picture_options.h"

namespace meshgauge::cli {
namespace {

PictureRequest thumbnail_request(bool shows_defects, std::optional<UpAxis> up) {
  return {
      .width = 256, .height = 192, .up = up, .show = shows_defects ? Showing::kDefects : Showing::kShaded};
}

// A record may name a pipe, which would block, or what has since become a folder.
bool can_be_read_again(const std::string& path) {
  std::error_code ignored;
  const std::optional<PathInFile> within = split_at_file(path);
  return path != "-" && !path.starts_with("/dev/") &&
         std::filesystem::is_regular_file(within ? within->file : path, ignored);
}

}  // namespace

void Thumbnails::offer(const Json& record, const CollectionRow& row) {
  const size_t number = rows_++;
  if (record.contains("error")) return;
  const Json& file = record.at("file");
  wishes_.insert({row.troubles, number, path_from_json(file),
                  only_if(file.contains("bytes"), file.value("bytes", uint64_t{0})),
                  format_named(file.value("format", "")),
                  row.has_marks || record.value("passed", Json()) == false});
  if (wishes_.size() > most_) wishes_.erase(std::prev(wishes_.end()));
}

Json Thumbnails::picture_of(const Wish& wish, const Job& job, Engine& engine,
                            const JobAllowance& allowance) const {
  const PictureRequest request = thumbnail_request(wish.shows_defects, up_);
  const LoadOptions load{.format = wish.format};
  const Input input = open_input(job.path, load, {job.origin.get(), allowance.bytes_read});
  if (wish.bytes && input.stored_bytes != wish.bytes)
    return {wish.row, nullptr, "changed since it was measured"};
  Picture picture;
  const auto draw = [&](Backend& backend) {
    Timeline timeline;
    picture = backend.load(input, load, needs_of(request), timeline)->draw(request, nullptr, timeline);
  };
  allowance.backend != nullptr
      ? draw(*allowance.backend)
      : engine.run(workload_of(input, load, needs_of(request)), allowance.threads, draw);
  return {wish.row, base64_of(png_of(picture))};
}

void Thumbnails::draw(Engine& engine, PageFile& page) const {
  std::vector<const Wish*> wishes;
  std::vector<Job> jobs;
  std::ranges::for_each(wishes_, [&](const Wish& wish) {
    if (!can_be_read_again(wish.path)) return page.add("thumbnails", {wish.row, nullptr, "file not found"});
    wishes.push_back(&wish);
    jobs.push_back({wish.path, wish.bytes.value_or(1)});
  });
  const auto wish_of = [&](const Job& job) -> const Wish& { return *wishes[&job - jobs.data()]; };
  const Batch batch{engine,
                    [&](const Job& job) {
                      const PictureRequest request = thumbnail_request(wish_of(job).shows_defects, up_);
                      Workload workload = guess_workload(job.path, job.bytes, {}, needs_of(request));
                      workload.points = request.pixels() / 4;
                      workload.point_seconds = request.seconds_of_one_core();
                      return workload;
                    },
                    [&](const Job& job, const JobAllowance& allowance) {
                      return Outcome{picture_of(wish_of(job), job, engine, allowance).dump()};
                    },
                    [&](const Job& job, const Error& /*error*/) {
                      return Outcome{Json{wish_of(job).row, nullptr, "can't be read any more"}.dump()};
                    },
                    true};
  run_on_console(batch, jobs, ProgressMode::kAuto, [&](std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) page.add("thumbnails", Json::parse(outcome.text));
  });
}

}  // namespace meshgauge::cli
