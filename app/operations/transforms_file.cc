#include "app/operations/transforms_file.h"

#include <fmt/format.h>

#include "io/bytes/source.h"
#include "io/json_nesting.h"
#include "io/text.h"

namespace meshgauge {
namespace {

Error bad_cameras(const std::string& why) { return {ErrorCode::kUsage, why}; }

// A frame's own settings override the file's.
class FrameSettings {
 public:
  FrameSettings(const Json& frame, const Json& file) : frame_(frame), file_(file) {}

  std::optional<double> number(const char* key) const {
    const Json& holder = frame_.contains(key) ? frame_ : file_;
    return holder.contains(key) ? std::optional(holder[key].get<double>()) : std::nullopt;
  }

  // Nothing unless it has both sides.
  std::optional<Vec2> size() const {
    const std::optional<double> width = number("w");
    const std::optional<double> height = number("h");
    if (!width || !height) return std::nullopt;
    if (!(lesser(*width, *height) >= 1)) throw bad_cameras("w and h must be at least 1");
    return Vec2{*width, *height};
  }

  void refuse_distortion() const {
    const std::string model = frame_.value("camera_model", file_.value("camera_model", "PINHOLE"));
    if (!model.ends_with("PINHOLE") && model != "OPENCV")
      throw bad_cameras("the camera model is " + quote(model) + ", and only pinhole cameras are rendered");
    for (const char* key : {"k1", "k2", "k3", "k4", "p1", "p2"}) {
      if (number(key).value_or(0) != 0)
        throw bad_cameras(fmt::format("{} is a lens distortion, and only pinhole cameras are rendered", key));
    }
  }

  std::optional<double> focal(const char* length_key, const char* angle_key, double side) const {
    if (const std::optional<double> length = number(length_key)) return length;
    const std::optional<double> angle = number(angle_key);
    if (angle && (*angle <= 0 || *angle >= kPi))
      throw bad_cameras(fmt::format("{} must be in radians, and under pi", angle_key));
    return angle ? std::optional(side / 2 / tan(*angle / 2)) : std::nullopt;
  }

 private:
  const Json& frame_;
  const Json& file_;
};

// Blender's matrices may have the camera's scale, which changes nothing.
PinholeCamera pose_of(const Json& matrix) {
  const auto column = [&](size_t number) {
    return Vec3{matrix.at(0).at(number), matrix.at(1).at(number), matrix.at(2).at(number)};
  };
  const Axes given{normalized(column(0)), normalized(column(1)), normalized(column(2))};
  const Vec3 right = normalized(cross(given.y, given.z));
  const Axes axes{right, cross(given.z, right), given.z};
  if (!(length(axes.x - given.x) + length(axes.y - given.y) < 1e-2) || is_zero(right) ||
      !is_in_range(column(3)))
    throw bad_cameras("a transform_matrix is not a rotation and a translation");
  return {axes, column(3)};
}

PinholeCamera camera_of(const Json& frame, const Json& file, const ViewsRequest& request) {
  const FrameSettings settings(frame, file);
  settings.refuse_distortion();
  const Vec2 size = settings.size().value_or(Vec2{1.0 * request.width, 1.0 * request.height});
  const std::optional<double> across = settings.focal("fl_x", "camera_angle_x", size.x);
  if (!across) throw bad_cameras("a camera has neither camera_angle_x nor fl_x");
  // Pixels stay square, so a picture of another shape sees more or less above and below.
  const double scale = request.width / size.x;
  PinholeCamera camera = pose_of(frame.at("transform_matrix"));
  camera.focal = {*across * scale,
                  settings.focal("fl_y", "camera_angle_y", size.y).value_or(*across) * scale};
  camera.center = {settings.number("cx").value_or(size.x / 2) * scale,
                   (settings.number("cy").value_or(size.y / 2) - size.y / 2) * scale + request.height / 2.0};
  if (!(lesser(camera.focal.x, camera.focal.y) > 1e-3) || !is_in_range(camera.focal) ||
      !is_in_range(camera.center))
    throw bad_cameras("a camera's focal length or centre is out of range");
  return camera;
}

void take_size(const Json& file, ViewsRequest& request) {
  const Json& frames = file.at("frames");
  const std::optional<Vec2> size = FrameSettings(frames.at(0), file).size();
  if (!size) return;
  const auto has_that_size = [&](const Json& frame) { return FrameSettings(frame, file).size() == size; };
  if (!std::ranges::all_of(frames, has_that_size) || greater(size->x, size->y) > PictureRequest::kLongestSide)
    throw bad_cameras("its pictures differ in size, or are too large; give --size");
  std::tie(request.width, request.height) =
      std::pair(static_cast<uint32_t>(size->x), static_cast<uint32_t>(size->y));
}

void describe_lens(const PinholeCamera& camera, const ViewsRequest& request, Json& into) {
  into["camera_angle_x"] = 2 * atan2_degrees(request.width / 2.0, camera.focal.x) / kDegreesPerRadian;
  into.update(
      {{"fl_x", camera.focal.x}, {"fl_y", camera.focal.y}, {"cx", camera.center.x}, {"cy", camera.center.y}});
}

}  // namespace

void read_cameras(const std::string& path, bool keeps_size, ViewsRequest& request) {
  const auto refusal = [&](std::string_view why) {
    return bad_cameras(fmt::format("the cameras in {} can't be used: {}", quote(path), printable(why)));
  };
  try {
    const HostBuffer<char> text = Source::open_regular(path).read_all();
    if (nests_too_deeply({text.data(), text.size()})) throw bad_cameras("it nests too deeply");
    const Json file = Json::parse(text.begin(), text.end());
    const Json& frames = file.at("frames");
    if (!frames.is_array() || frames.empty() || frames.size() > ViewsRequest::kMaxViews)
      throw bad_cameras(fmt::format("it must have from 1 to {} frames", ViewsRequest::kMaxViews));
    if (!keeps_size) take_size(file, request);
    for (const Json& frame : frames) request.cameras.push_back(camera_of(frame, file, request));
    request.count = static_cast<uint32_t>(frames.size());
  } catch (const Json::exception& error) {
    throw refusal(error.what());
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

std::string name_of_view(const ViewsRequest& request, size_t number, std::optional<ViewMap> map) {
  const size_t digits = greater<size_t>(3, std::to_string(request.count - 1).size());
  if (!map) return fmt::format("{:0{}}.png", number, digits);
  return fmt::format("{:0{}}_{}.{}", number, digits, kViewMapNames.at(static_cast<size_t>(*map)),
                     map == ViewMap::kDepth ? "npy" : "png");
}

Json transforms_json(const ViewsRequest& request, const ViewsResult& result) {
  // As nerfstudio names them.
  static constexpr auto kPathKeys =
      std::to_array<const char*>({"depth_file_path", "normal_file_path", "mask_path"});
  const PinholeCamera& first = result.cameras.at(0);
  const bool is_one_lens = std::ranges::all_of(result.cameras, [&](const PinholeCamera& camera) {
    return camera.focal == first.focal && camera.center == first.center;
  });
  Json file{{"w", request.width}, {"h", request.height}};
  if (is_one_lens) describe_lens(first, request, file);
  if (const auto& transform = result.transform) {
    file["center"] = {transform->center.x, transform->center.y, transform->center.z};
    file["normalizing_scale"] = transform->scale;  // Some readers take a plain "scale" as one to apply.
  }
  Json frames = Json::array();
  for (const PinholeCamera& camera : result.cameras) {
    Json frame{{"file_path", name_of_view(request, frames.size())}};
    for (const ViewMap map : request.maps)
      frame[kPathKeys.at(static_cast<size_t>(map))] = name_of_view(request, frames.size(), map);
    if (!is_one_lens) describe_lens(camera, request, frame);
    Json& rows = frame["transform_matrix"];
    for (int row = 0; row < 3; ++row) {
      rows.push_back({camera.axes.x[row] + 0.0, camera.axes.y[row] + 0.0, camera.axes.z[row] + 0.0,
                      camera.eye[row] + 0.0});
    }
    rows.push_back({0.0, 0.0, 0.0, 1.0});
    frames.push_back(std::move(frame));
  }
  file["frames"] = std::move(frames);
  return file;
}

}  // namespace meshgauge
