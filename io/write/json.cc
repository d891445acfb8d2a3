#include "io/write/json.h"

#include <charconv>
#include <format>

#include "io/text.h"

namespace meshgauge {
namespace {

// Braces would copy every nested value, and take {"name", x} for an object.
class Object {
 public:
  template <class T>
  Object& operator()(const char* name, T&& value) {
    members_.emplace_back(name, json_of(std::forward<T>(value)));
    return *this;
  }
  Json take() { return std::move(members_); }

 private:
  static Json json_of(Json value) { return value; }
  static Json json_of(Object& value) { return value.take(); }
  static Json json_of(double value) { return real_json(value); }
  static Json json_of(Vec3 value) { return vector_json(value); }
  static Json json_of(Vec2 value) { return Json::array({real_json(value.x), real_json(value.y)}); }
  static Json json_of(const std::array<Vec3, 3>& rows) {
    return Json::array({json_of(rows[0]), json_of(rows[1]), json_of(rows[2])});
  }
  static Json json_of(const std::string& text) { return as_utf8(text); }
  static Json json_of(std::string_view text) { return as_utf8(text); }
  static Json json_of(std::integral auto value) { return value; }
  template <class T>
  static Json json_of(const std::optional<T>& value) {
    return value ? json_of(*value) : Json();
  }

  // Growing would copy the members, whose names are const.
  Json::object_t members_ = [] {
    Json::object_t members;
    members.reserve(5);
    return members;
  }();
};

template <class T>
std::optional<T> only_if(bool defined, const T& value) {
  return defined ? std::optional(value) : std::nullopt;
}

// `Value` is the type of all but the mean.
template <class Value = double>
Object& add_summary(Object& object, const Summary& summary, bool percentiles) {
  const auto shown = [&](double value) { return only_if(summary.count > 0, static_cast<Value>(value)); };
  object("min", shown(summary.min))("max", shown(summary.max))("mean",
                                                               only_if(summary.count > 0, summary.mean));
  for (size_t index = 0; percentiles && index < kPercentileRanks.size(); ++index) {
    object(("p" + std::to_string(kPercentileRanks[index])).c_str(), shown(summary.percentiles[index]));
  }
  return object;
}

template <class Value = double>
Json summary_json(const Summary& summary, bool percentiles) {
  Object object;
  return add_summary<Value>(object, summary, percentiles).take();
}

Json file_json(const FileReport& file) {
  Json json = path_json(file.path);
  json["format"] = file.format;
  json["bytes"] = file.bytes;
  json["welded"] = file.welded;
  if (file.by_tinyobjloader) json["reader"] = "tinyobjloader";
  return json;
}

Json counts_json(const CountsReport& counts) {
  return Object()("vertices", counts.vertices)("faces", counts.faces)("triangles", counts.triangles)(
             "texcoords", counts.texcoords)("normals", counts.normals)("lines", counts.lines)(
             "points", counts.points)("objects", counts.objects)("groups", counts.groups)("materials",
                                                                                          counts.materials)
      .take();
}

Object box_members(const Box& box) {
  Object members;
  members("min", box.min)("max", box.max)("size", box.size())("diagonal", box.diagonal());
  return members;
}

Json bounds_json(const BoundsReport& bounds) {
  Object json = box_members(bounds.box);
  json("sphere", Object()("center", bounds.box.center())("radius", bounds.radius));
  json("surface", bounds.surface.empty() ? Json() : box_members(bounds.surface).take());
  return json.take();
}

Json area_json(const AreaReport& area, bool percentiles) {
  return add_summary(Object()("total", area.total), area.per_triangle, percentiles)("centroid", area.centroid)
      .take();
}

Json volume_json(const VolumeReport& volume) {
  static constexpr auto kCaveatNames =
      std::to_array<std::string_view>({"open", "nonmanifold", "misoriented", "several_shells", "inside_out"});
  Object json;
  json("signed", volume.signed_volume);
  json("enclosed", volume.enclosed);
  json("centroid", volume.centroid);
  json("inertia", volume.inertia);
  json("caveat", volume.caveat ? Json(kCaveatNames.at(static_cast<size_t>(*volume.caveat))) : Json());
  return json.take();
}

Json normals_json(const NormalsReport& normals) {
  Json stored;
  if (const auto& own = normals.stored) {
    stored =
        Object()("invalid", own->invalid)("not_unit", own->not_unit)("opposed_corners", own->opposed_corners)
            .take();
  }
  return Object()("mean", normals.mean)("undefined_triangles", normals.undefined_triangles)(
             "undefined_vertices", normals.undefined_vertices)("max_deviation", normals.max_deviation)(
             "stored", stored)
      .take();
}

Json topology_json(const TopologyReport& topology) {
  Object json;
  json("edges", topology.edges);
  json("boundary_edges", topology.boundary_edges);
  json("nonmanifold_edges", topology.nonmanifold_edges);
  json("misoriented_edges", topology.misoriented_edges);
  json("boundary_loops", topology.boundary_loops);
  json("nonmanifold_vertices", topology.nonmanifold_vertices);
  json("components", topology.components);
  json("unreferenced_vertices", topology.unreferenced_vertices);
  json("collapsed_triangles", topology.collapsed_triangles);
  json("duplicate_vertices", topology.duplicate_vertices);
  json("duplicate_triangles", topology.duplicate_triangles);
  json("euler", topology.euler);
  json("watertight", topology.watertight);
  json("manifold", topology.manifold);
  json("oriented", topology.oriented);
  json("genus", topology.genus);
  return json.take();
}

Json quality_json(const QualityReport& quality, bool percentiles) {
  Object json;
  json("degenerate_triangles", quality.degenerate_triangles);
  json("edge_length", summary_json(quality.edge_length, percentiles));
  json("angle", summary_json(quality.angle, percentiles));
  json("aspect_ratio", summary_json(quality.aspect_ratio, percentiles));
  json("dihedral_angle", summary_json(quality.dihedral_angle, percentiles));
  json("valence", summary_json<uint64_t>(quality.valence, percentiles));
  return json.take();
}

Json uv_json(const std::optional<UvReport>& uv) {
  if (!uv) return {};
  return Object()("min", uv->min)("max", uv->max)("area", uv->area)("density", uv->density)(
             "flipped_triangles", uv->flipped_triangles)("unmapped_triangles", uv->unmapped_triangles)
      .take();
}

Json parts_json(const std::vector<PartReport>& parts) {
  Json list = Json::array();
  for (const PartReport& part : parts) {
    Object json;
    json("name", part.name)("triangles", part.triangles)("area", part.area)("signed_volume",
                                                                            part.signed_volume);
    json("bounds", Object()("min", part.bounds.min)("max", part.bounds.max));
    if (part.emission) json("emission", part.emission)("power", part.power);
    list.push_back(json.take());
  }
  return list;
}

double rounded_to_microseconds(double milliseconds) { return std::round(milliseconds * 1000) / 1000; }

}  // namespace

Json real_json(double value) { return is_finite(value) ? Json(without_negative_zero(value)) : Json(); }

Json vector_json(Vec3 value) {
  return Json::array({real_json(value.x), real_json(value.y), real_json(value.z)});
}

std::string hex_of(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += std::format("{:02x}", static_cast<uint8_t>(byte));
  return hex;
}

Json path_json(std::string_view path) {
  Json json;
  json["path"] = escape_invalid_utf8(path);
  if (!is_utf8(path)) json["path_hex"] = hex_of(path);
  return json;
}

std::string path_from_json(const Json& file) {
  if (!file.contains("path_hex")) return file.at("path").get<std::string>();
  const auto hex = file["path_hex"].get<std::string>();
  std::string path;
  for (size_t at = 0; at + 1 < hex.size(); at += 2) {
    uint8_t byte = 0;
    std::from_chars(&hex[at], &hex[at + 2], byte, 16);
    path += static_cast<char>(byte);
  }
  return path;
}

Json warnings_json(const std::vector<Warning>& warnings) {
  Json list = Json::array();
  for (const Warning& each : warnings) {
    list.push_back(
        Object()("code", each.code)("message", each.message)("line", each.line)("count", each.count).take());
  }
  return list;
}

Json timeline_json(const Timeline& timeline) {
  Object stages;
  double total = 0;
  for (const auto& [name, milliseconds] : timeline.stages) {
    stages(name.c_str(), rounded_to_microseconds(milliseconds));
    total += milliseconds;
  }
  stages("total", rounded_to_microseconds(total));
  Json kernels = Json::array();
  for (const KernelRun& kernel : timeline.kernels) {
    kernels.push_back(
        Object()("name", kernel.name)("block", kernel.block)("grid", kernel.grid)(
            "occupancy", kernel.occupancy)("milliseconds", rounded_to_microseconds(kernel.milliseconds))
            .take());
  }
  return Object()("device", timeline.device)("reader", timeline.reader)("threads", timeline.threads)(
             "gpu_name", timeline.gpu_name)("peak_gpu_bytes", timeline.peak_gpu_bytes)(
             "milliseconds", stages)("kernels", std::move(kernels))
      .take();
}

Json report_json(const Report& report) {
  const Request& request = report.request;
  const Sections& wanted = request.sections;
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(16);
  json["schema"] = kSchemaVersion;
  json["file"] = file_json(report.file);
  if (wanted.counts) json["counts"] = counts_json(report.counts);
  if (wanted.bounds) json["bounds"] = bounds_json(report.bounds);
  if (wanted.area) json["area"] = area_json(report.area, request.percentiles);
  if (wanted.volume) json["volume"] = volume_json(report.volume);
  if (wanted.normals) json["normals"] = normals_json(report.normals);
  if (wanted.topology) json["topology"] = topology_json(report.topology);
  if (wanted.quality) json["quality"] = quality_json(report.quality, request.percentiles);
  if (wanted.uv) json["uv"] = uv_json(report.uv);
  if (wanted.fingerprint) {
    json["fingerprint"] = std::format("{:016x}{:016x}", report.fingerprint.high, report.fingerprint.low);
  }
  if (request.parts) {
    json["parts_by"] = kPartKindNames.at(static_cast<size_t>(*request.parts));
    json["parts"] = parts_json(report.parts);
  }
  json["warnings"] = warnings_json(report.warnings);
  if (report.run) json["run"] = timeline_json(*report.run);
  return json;
}

Json error_json(std::string_view path, const Error& error) {
  return Object()("schema", kSchemaVersion)("file", path_json(path))(
             "error", Object()("code", name_of(error.code()))("message", std::string_view(error.what()))(
                          "line", error.line()))
      .take();
}

std::string json_text(const Json& value, bool indented) {
  std::string text = value.dump(indented ? 2 : -1) + '\n';
  if (text.find_first_of("\x7F\xC2") == std::string::npos) return text;
  // JSON lets DEL and the C1 controls through, and some terminals act on them.
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_c1 = text[at] == '\xC2' && static_cast<uint8_t>(text[at + 1]) < 0xA0;
    if (is_c1) ++at;
    if (is_c1 || text[at] == '\x7F') {
      safe += std::format("\\u{:04x}", static_cast<uint8_t>(text[at]));
    } else {
      safe += text[at];
    }
  }
  return safe;
}

std::string_view report_schema() {
  return
#include "io/write/report.schema.inc"
      ;
}

}  // namespace meshgauge
