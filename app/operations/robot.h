// `robot`: a URDF with its inertials and collision shapes filled in, as MuJoCo takes it.
#pragma once

#include "app/operations/collision.h"

namespace meshgauge {

enum class InertialChoice : uint8_t { kAll, kFaulty };
inline constexpr auto kInertialChoiceNames = std::to_array<std::string_view>({"all", "faulty"});

struct RobotRequest {
  InertialChoice inertials = InertialChoice::kAll;  // Those that are replaced.
  std::optional<double> density;
  std::optional<CollisionShape> collision;
  CollisionRequest limits;
  std::optional<Length> triangles;  // For each mesh.

  // `notify` is as for bind_section_options().
  void bind(CLI::App& parser, const Notify& notify);
};

struct RobotOutput {
  std::string path;
  std::function<void(const std::string& path)> check;  // Throws if a file would replace an input.
};

// The links are shared among the threads, and each of those works on one with `run`.
struct LinkWorkers {
  unsigned threads;
  std::function<void(size_t triangles, const std::function<void(Backend&)>& work)> run;
};

struct RobotResult {
  Json record;                     // `mass` and `links`.
  std::vector<std::string> files;  // That were written beside it.
  std::vector<Warning> warnings;
};

// Nothing is written until all is computed, and the URDF comes last.
RobotResult write_robot(const Input& input, const LoadOptions& load, const RobotRequest& request,
                        const RobotOutput& output, const LinkWorkers& workers);

// The same for the file that a mesh came from. The record also has the `files`.
RobotResult save_as_robot(const LoadedMesh& mesh, const std::string& path, const RobotRequest& request);

}  // namespace meshgauge
