#include "app/operations/duplicates.h"

#include <fmt/format.h>

#include <filesystem>
#include <numeric>

#include "algorithms/measure/sections/signature.h"
#include "app/operations/compare.h"
#include "app/options/selection_options.h"
#include "core/interruption.h"
#include "io/text.h"
#include "io/wording.h"
#include "report/saved_reports.h"
#include "report/saved_signature.h"

namespace meshgauge {
namespace {

constexpr double kSmallestPairSeconds = 0.002;

// The same for all ways to one file. A copy that is only another name for it must not be offered for
// deletion.
std::string real_path_of(const std::string& path) {
  const std::optional<PathInFile> within = split_at_file(path);
  std::error_code missing;
  const std::string real = std::filesystem::canonical(within ? within->file : path, missing).string();
  if (missing) return path;
  return within ? real + '/' + within->rest : real;
}

class DuplicateSearch {
 public:
  DuplicateSearch(ShapeCollection& collection, const DuplicatesRequest& request, Engine& engine,
                  const RunBatch& run)
      : files_(collection.files),
        shapes_(collection.shapes),
        saved_files_(collection.saved_files),
        request_(request),
        load_(request.mesh.load),
        engine_(engine),
        run_(run) {}

  FoundDuplicates run() {
    measure_signatures();
    Grouping grouping = group_duplicates(shapes_, request_.freedom.motion, request_.max_distance,
                                         engine_.threads(), [this](auto pairs) { return prove(pairs); });
    for (std::vector<Duplicate>& group : grouping.groups) drop_other_names(group);
    std::erase_if(grouping.groups, [](const auto& group) { return group.size() < 2; });
    return {std::move(grouping), std::move(errors_)};
  }

 private:
  // A saved path may lead into an archive, which is then listed only once.
  const Job& located(uint32_t file) {
    Job& job = files_[file];
    if (job.origin || job.fault || file >= saved_files_) return job;
    const std::optional<PathInFile> within = split_at_file(job.path);
    if (!within) return job;
    try {
      std::shared_ptr<Archive>& archive = archives_[within->file];
      if (!archive) archive = locate(job.path).archive;
      job.origin = std::make_shared<Origin>(Origin{archive, within->rest});
    } catch (const Error& error) {
      job.fault = std::make_shared<Error>(error);
    }
    return job;
  }

  // `blamed` starts as the file of each job, and work(job, resources, blamed) may name another.
  void run_jobs(std::span<const Job> jobs, std::vector<uint32_t> blamed,
                const std::function<Workload(const Job&)>& guess,
                const std::function<void(size_t, const JobResources&, uint32_t&)>& work) {
    // A job that a GPU fails runs again, so only its last outcome counts.
    std::vector<std::optional<Error>> errors(jobs.size());
    const auto fail = [&](const Job& job, const Error& error) {
      const size_t number = &job - jobs.data();
      errors[number] = error;
      return Outcome{.message = describe_error(files_[blamed[number]].path, error) + '\n',
                     .status = Status::kTrouble,
                     .error = error};
    };
    const auto run_one = [&](const Job& job, const JobResources& resources) {
      const size_t number = &job - jobs.data();
      errors[number].reset();
      try {
        work(number, resources, blamed[number]);
        return Outcome();
      } catch (...) {
        return fail(job, current_error());
      }
    };
    if (!jobs.empty()) run_({engine_, guess, run_one, fail, true}, jobs);
    for (size_t number = 0; number < jobs.size(); ++number) {
      const std::optional<Error>& error = errors[number];
      if (!error) continue;
      errors_.emplace(blamed[number], *error);
      shapes_[blamed[number]].signature.reset();
    }
  }

  void measure_signatures() {
    std::vector<uint32_t> numbers;
    std::vector<Job> jobs;
    for (uint32_t file = 0; file < files_.size(); ++file) {
      if (shapes_[file].signature) continue;
      numbers.push_back(file);
      jobs.push_back(located(file));
    }
    const Request request{Sections::none().add("signature")};
    const auto guess = [&](const Job& job) { return guess_workload(job.path, job.bytes, load_, 0); };
    run_jobs(jobs, numbers, guess, [&](size_t job, const JobResources& resources, uint32_t& file) {
      const Report report = engine_.measure(jobs[job].path, load_, request, resources.threads,
                                            open_options_of(jobs[job], resources), resources.backend);
      shapes_[file] = {report.find<SignatureSection>()->value, report.file.value().unit};
    });
  }

  Alignment match(FilePair pair, const JobResources& resources, uint32_t& blamed) const {
    const auto open = [&](uint32_t file) {
      const Job& job = files_[blamed = file];
      if (job.fault) throw Error(*job.fault);
      return open_input(job.path, load_, open_options_of(job));
    };
    const Input first = open(pair.first);
    const Input second = open(pair.second);
    Workload workload = workload_of(first, load_, 0);
    workload.bytes += second.source.size();
    Alignment found;
    resources.run(engine_, for_comparing(workload, kSmallestPairSeconds), [&](Backend& backend) {
      Timeline timeline;
      blamed = pair.first;
      const auto a = backend.load(first, load_, needs::kBvh, timeline);
      blamed = pair.second;
      const auto b = backend.load(second, load_, needs::kBvh, timeline);
      found = match_surfaces(*a, *b, {.freedom = request_.freedom, .limit = request_.max_distance},
                             request_.up, timeline);
    });
    return found;
  }

  std::vector<Alignment> prove(std::span<const FilePair> pairs) {
    std::vector<Job> jobs;
    std::vector<uint32_t> seconds;
    for (const auto [first, second] : pairs) {
      located(first).expect();
      jobs.push_back(located(second));
      jobs.back().bytes += files_[first].bytes;
      seconds.push_back(second);
    }
    std::vector<Alignment> proofs(pairs.size());
    const auto guess = [&](const Job& job) {
      return for_comparing(guess_workload(job.path, job.bytes, load_, 0), kSmallestPairSeconds);
    };
    run_jobs(jobs, seconds, guess, [&](size_t job, const JobResources& resources, uint32_t& blamed) {
      proofs[job] = match(pairs[job], resources, blamed);
    });
    for (const FilePair& pair : pairs) files_[pair.first].release();
    return proofs;
  }

  // Of several names for one file, the first that is no link takes the place of the first.
  void drop_other_names(std::vector<Duplicate>& group) const {
    const auto is_link = [&](const Duplicate& each) {
      std::error_code missing;
      return std::filesystem::is_symlink(files_[each.file].path, missing);
    };
    std::map<std::string, size_t> places;
    std::vector<Duplicate> kept;
    for (const Duplicate& each : group) {
      const auto [place, is_new] = places.emplace(real_path_of(files_[each.file].path), kept.size());
      if (is_new) {
        kept.push_back(each);
      } else if (is_link(kept[place->second]) && !is_link(each)) {
        kept[place->second].file = each.file;
      }
    }
    group = std::move(kept);
  }

  std::vector<Job>& files_;
  std::vector<KnownShape>& shapes_;
  size_t saved_files_;
  const DuplicatesRequest& request_;
  const LoadOptions& load_;
  Engine& engine_;
  const RunBatch& run_;
  std::map<std::string, std::shared_ptr<Archive>> archives_;
  std::map<uint32_t, Error> errors_;
};

class QuietObserver final : public BatchObserver {
  void take(std::span<const Job> /*jobs*/, std::span<const Outcome> /*outcomes*/) override {}

  bool wants_to_go_on() override {
    InterruptionScope::stop_if_asked();
    return true;
  }
};

Json file_json(const std::string& path, const Duplicate& duplicate) {
  return json_object([&](FieldSink& out) {
    describe_path(path, out);
    describe_similarity(duplicate.onto_first, out);
    out.add({"max_distance"}, duplicate.max_distance);
  });
}

// Shards may overlap, and come in any order.
ShapeCollection sorted_by_path(ShapeCollection given) {
  std::vector<uint32_t> order(given.files.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](uint32_t file) -> const std::string& { return given.files[file].path; });
  ShapeCollection sorted;
  for (const uint32_t file : order) {
    if (sorted.files.empty() || sorted.files.back().path != given.files[file].path) {
      sorted.add(std::move(given.files[file]), given.shapes[file]);
    } else if (given.shapes[file].signature) {
      sorted.shapes.back() = given.shapes[file];
    }
  }
  sorted.saved_files = sorted.files.size();
  return sorted;
}

}  // namespace

void DuplicatesRequest::bind(CLI::App& parser) {
  add_length(parser, "--max-distance", max_distance,
             "How far a duplicate may be from the first of its group. Default: 0.5%");
  bind_freedom(parser, freedom, "How a duplicate may have been moved; similar also scales. Default: similar");
  with_value(parser.add_option("--up", up, "What is up in an OBJ, STL, PLY or OFF, for --align none"),
             enumerator_of(kUpAxisNames));
  repeatable(parser.add_option("--from", saved_reports,
                               "Take files and their signatures from what 'stats --with signature' wrote"),
             "REPORTS.jsonl");
  bind_selection(parser, selection);
  mesh.bind(parser);
}

void ShapeCollection::add(Job file, const KnownShape& shape) {
  if (file.piped_tar || file.path == "-" || (file.origin && file.origin->opened)) {
    throw Error(ErrorCode::kUsage,
                "duplicates reads some meshes twice, so it can't take them from standard input or a pipe");
  }
  files.push_back(std::move(file));
  shapes.push_back(shape);
}

void ShapeCollection::add_saved(const Json& record) {
  const double unit = number_at(record, "/file/unit");
  add({path_from_json(record.at("file")), record["file"].value("bytes", uint64_t{0})},
      {signature_in(record), only_if(unit > 0, unit)});
  saved_files = files.size();
}

ShapeCollection ShapeCollection::of(const DuplicatesRequest& request, const Outputs& outputs,
                                    const Notify& notify) {
  check_freedom(request.freedom);
  const FileSelection& selection = request.selection;
  if (selection.shards > 1) {
    throw Error(
        ErrorCode::kUsage,
        "duplicates may lie in different shards; run 'stats --only signature' on each, and join those "
        "with --from");
  }
  ShapeCollection saved;
  for (const std::string& path : request.saved_reports) {
    read_saved_reports(path, false, notify, [&](const SavedReport& each) {
      if (selection.matches(path_from_json(each.record["file"]), false)) saved.add_saved(each.record);
    });
  }
  ShapeCollection collection = sorted_by_path(std::move(saved));
  if (!request.saved_reports.empty() && selection.paths.empty() && !selection.list) return collection;
  FoundFiles found = find_files(selection, outputs, request.mesh.load);
  if (!found.has_mesh) notify("no mesh files were found");
  if (!found.passed_over.empty()) notify(found.describe_passed_over());
  for (Job& job : found.jobs) collection.add(std::move(job));
  return collection;
}

void FoundDuplicates::for_each_record(const ShapeCollection& collection,
                                      const std::function<void(const Json&)>& take) const {
  for (const auto& [file, error] : errors)
    take(report_json(Report::of_failure(collection.files[file].path, error)));
  for (const std::vector<Duplicate>& group : grouping.groups) {
    Json record{{"schema", kSchemaVersion}, {"files", Json::array()}};
    for (const Duplicate& each : group)
      record["files"].push_back(file_json(collection.files[each.file].path, each));
    take(record);
  }
}

std::string FoundDuplicates::describe_crowding() const {
  if (grouping.crowded_files == 0) return "";
  return fmt::format(
      "{} of the files had many look-alikes, and were compared only with the most alike; a duplicate with "
      "other triangles may have been missed",
      grouping.crowded_files);
}

FoundDuplicates find_duplicates(ShapeCollection& collection, const DuplicatesRequest& request, Engine& engine,
                                const RunBatch& run) {
  return DuplicateSearch(collection, request, engine, run).run();
}

Json duplicates_json(const DuplicatesRequest& request) {
  Json answer{{"groups", Json::array()}, {"errors", Json::array()}, {"notices", Json::array()}};
  const auto notify = [&](const std::string& message) { answer["notices"].push_back(as_utf8(message)); };
  ShapeCollection collection = ShapeCollection::of(request, {}, notify);
  Engine engine(request.mesh.device);
  QuietObserver observer;
  const FoundDuplicates found =
      find_duplicates(collection, request, engine,
                      [&](const Batch& batch, std::span<const Job> jobs) { batch.run(jobs, observer); });
  found.for_each_record(collection, [&](const Json& record) {
    answer[record.contains("error") ? "errors" : "groups"].push_back(record);
  });
  if (found.grouping.crowded_files > 0) notify(found.describe_crowding());
  return answer;
}

}  // namespace meshgauge
