#include "report/record.h"

#include <fmt/ranges.h>

#include "io/format.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr Field kCode{"code", "A word for scripts to match on. It never changes."};
constexpr Field kMessage{"message", "The cause, for a person to read."};
constexpr Field kLine{"line", "The line of the file, counted from 1, if one is to blame."};

// For what says nothing of the geometry.
constexpr Field uncompared(std::string_view name, std::string_view meaning) {
  return {.name = name, .meaning = meaning, .is_compared = false};
}

double rounded_to_microseconds(double milliseconds) { return std::round(milliseconds * 1000) / 1000; }

void describe_file(const FileReport& file, bool was_read, FieldSink& out) {
  describe_path(file.path, out);
  out.add_if(was_read, {.name = "format", .meaning = "What it was read as.", .choices = format_names()},
             file.format);
  out.add_if(was_read, {"bytes", "Its size as it is stored."}, file.bytes);
  out.add_if(was_read, {"welded", "Whether vertices at equal positions were merged."}, file.welded);
  out.add_if(file.by_tinyobjloader, {"reader", "Only if it is not the native one."},
             std::string_view("tinyobjloader"));
  out.add_if(file.unit.has_value(),
             {"unit", "Metres in one unit of the report's numbers, if that is known.", Dimension::kUnrelated,
              /*order_added=*/3},
             file.unit.value_or(0));
  out.add_if(
      file.scale != 1,
      {"scale", "What --to and --scale multiplied its coordinates by, if they did.", Dimension::kUnrelated,
       /*order_added=*/3},
      file.scale);
}

void describe_parts(PartKind kind, const std::vector<PartReport>& parts, FieldSink& out) {
  out.add({.name = "parts_by", .meaning = "What a part is.", .choices = kPartKindNames},
          kPartKindNames.at(static_cast<size_t>(kind)));
  out.list(
      {"parts", "Totals for each part, in order of their first triangles."}, parts,
      [&](const PartReport& part) {
        out.add({"name", "Null for the triangles that belong to none."}, part.name);
        out.add({"triangles", "How many it has."}, part.triangles);
        out.add({"area", "Their area.", Dimension::kArea}, part.area);
        out.add({"signed_volume", "Their share of volume.signed.", Dimension::kVolume}, part.signed_volume);
        out.group({"bounds", "Their axis-aligned box.", Dimension::kLength}, [&] {
          out.add({"min", "Its lowest corner."}, part.bounds.min);
          out.add({"max", "Its highest corner."}, part.bounds.max);
        });
        const bool emits = part.emission.has_value();
        out.add_if(emits, {"emission", "The light that a material sends out, as RGB.", Dimension::kUnrelated},
                   part.emission.value_or(Vec3{}));
        out.add_if(emits, {"power", "Pi times its luminance, times the area.", Dimension::kUnrelated},
                   part.power);
      });
}

void describe_results(const Report& report, FieldSink& out) {
  const Request& request = report.request;
  out.show_percentiles(request.percentiles);
  for (size_t number = 0; number < report.sections.size(); ++number) {
    if (!request.sections.has(number) && !out.declares()) continue;
    MG_ASSERT(report.sections[number].has_value() || out.declares());
    section_types()[number].describe(report.sections[number], out);
  }
  if (request.parts || out.declares()) describe_parts(request.parts.value_or(PartKind()), report.parts, out);
  describe_warnings(report.warnings, out);
  if (report.run || out.declares()) describe_run(report.run.value_or(Timeline()), out);
}

void describe_failure(const Error& error, FieldSink& out) {
  out.group({"error", "Why the file could not be measured."}, [&] {
    out.add(kCode, name_of(error.code()));
    out.add(kMessage, std::string_view(error.what()));
    out.add(kLine, error.line());
  });
}

}  // namespace

std::string hex_of(std::string_view bytes) {
  return fmt::format("{:02x}", fmt::join(std::vector<uint8_t>(bytes.begin(), bytes.end()), ""));
}

void describe_path(std::string_view path, FieldSink& out) {
  out.add({"path", "As it was given or found."}, escape_invalid_utf8(path));
  const bool is_text = is_utf8(path);
  out.add_if(!is_text, {"path_hex", "The exact bytes of a path that is not UTF-8."},
             is_text ? "" : hex_of(path));
}

void describe_warnings(const std::vector<Warning>& warnings, FieldSink& out) {
  out.list(uncompared("warnings", "What was odd, but could be read."), warnings, [&](const Warning& warning) {
    out.add(kCode, warning.code);
    out.add(kMessage, warning.message);
    out.add(kLine, warning.line);
    out.add({"count", "How often it occurred. The message and the line are those of the first time."},
            warning.count);
  });
}

void describe_run(const Timeline& timeline, FieldSink& out) {
  out.group(uncompared("run", "What --timing adds."), [&] {
    out.add({"device", "Where it was measured."}, timeline.device);
    out.add({"reader", "What read the file."}, timeline.reader);
    out.add({"threads", "Of the host."}, timeline.threads);
    out.add({"gpu_name", "The card's own name."}, timeline.gpu_name);
    out.add({"peak_gpu_bytes", "The most device memory that was held."}, timeline.peak_gpu_bytes);
    out.group({"milliseconds", "By stage. The stages may differ between releases."}, [&] {
      double total = 0;
      for (const auto& [stage, milliseconds] : timeline.stages) {
        out.add({stage}, rounded_to_microseconds(milliseconds));
        total += milliseconds;
      }
      out.add({"total", "Of all stages."}, rounded_to_microseconds(total));
    });
    out.list({"kernels", "Each launch on the GPU."}, timeline.kernels, [&](const KernelRun& kernel) {
      out.add({"name", "Of the operation."}, kernel.name);
      out.add({"block", "Threads in a block."}, static_cast<unsigned>(kernel.block));
      out.add({"grid", "Blocks."}, static_cast<unsigned>(kernel.grid));
      out.add({"occupancy", "The share of a multiprocessor's threads that it can fill."}, kernel.occupancy);
      out.add({"milliseconds", "On the GPU's clock."}, rounded_to_microseconds(kernel.milliseconds));
    });
  });
}

void describe_record(const Report& report, FieldSink& out) {
  out.group({}, [&] {
    out.add(uncompared("schema", "The version of this layout."), kSchemaVersion);
    out.group_if(report.file.has_value(), uncompared("file", "The input."),
                 [&] { describe_file(report.file.value_or(FileReport()), !report.error, out); });
    if (!report.error) describe_results(report, out);
    if (report.error || out.declares()) describe_failure(report.error.value_or(Error({}, "")), out);
  });
}

void describe_similarity(const Transform& transform, FieldSink& out) {
  const auto row = [&](int axis) {
    return std::array{transform.x[axis], transform.y[axis], transform.z[axis], transform.origin[axis]};
  };
  out.add({"matrix"}, std::array{row(0), row(1), row(2), std::array{0.0, 0.0, 0.0, 1.0}});
  // The length of a turned unit vector is rounded.
  out.add({"scale"}, fabs(transform.scale() - 1) < 1e-14 ? 1 : transform.scale());
  out.add({"mirrored"}, transform.mirrors());
}

void describe_turn(const std::optional<UpAxisTurn>& turn, FieldSink& out) {
  if (!turn) return;
  out.group({"turned"}, [&] {
    out.add({"from"}, kUpAxisNames.at(static_cast<size_t>(turn->from)));
    out.add({"to"}, kUpAxisNames.at(static_cast<size_t>(turn->to)));
  });
}

}  // namespace meshgauge
