// Finds the files of a collection that have the same shape.
#pragma once

#include "algorithms/duplicates/grouping.h"
#include "app/batch/batch.h"
#include "app/options/mesh_options.h"
#include "report/json.h"

namespace meshgauge {

struct DuplicatesRequest {
  Length max_distance{0.5, true};
  Freedom freedom{Motion::kSimilar};
  std::optional<UpAxis> up;  // Of a mesh whose format defines none.
  std::vector<std::string> saved_reports;
  FileSelection selection;
  MeshOptions mesh;

  void bind(CLI::App& parser);
};

// The files to look among, and what is known of them so far.
struct ShapeCollection {
  std::vector<Job> files;
  std::vector<KnownShape> shapes;
  size_t saved_files = 0;  // Those that only a record names. They come first.

  void add(Job file, const KnownShape& shape = {});

  // With the signature that the record has, if any.
  void add_saved(const Json& record);

  // Those of the saved reports, in the order of their paths, and then those that are named.
  static ShapeCollection of(const DuplicatesRequest& request, const Outputs& outputs, const Notify& notify);
};

struct FoundDuplicates {
  Grouping grouping;
  std::map<uint32_t, Error> errors;  // By file. Such a file may be missing from its group.

  // One for each error, and then one for each group.
  void for_each_record(const ShapeCollection& collection, const std::function<void(const Json&)>& take) const;

  // Empty unless some files had too many look-alikes.
  std::string describe_crowding() const;
};

// A front end's way to run a batch, with its progress and its interruptions.
using RunBatch = std::function<void(const Batch& batch, std::span<const Job> jobs)>;

// It first measures the signatures that the collection lacks.
FoundDuplicates find_duplicates(ShapeCollection& collection, const DuplicatesRequest& request, Engine& engine,
                                const RunBatch& run);

// For a library: the "groups", the "errors" and the "notices".
Json duplicates_json(const DuplicatesRequest& request);

}  // namespace meshgauge
