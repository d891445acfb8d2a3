#include "tests/support/reports.h"

#include <filesystem>

namespace meshgauge::testing {

Input input_of(std::string_view bytes, const std::string& name) {
  return identify(Source(HostBuffer<char>(std::span(bytes))), name);
}

Asked in_detail(PartKind parts) { return {{{}, true, parts}}; }

Asked everything(PartKind parts) {
  Asked asked = in_detail(parts);
  asked.request.shape.solid.accuracy = 0.25;
  for (const SectionType& type : section_types()) asked.request.sections.add(type.name);
  return asked;
}

Json record_from(Backend& backend, std::string_view bytes, const Asked& asked, std::string* reader) {
  try {
    Timeline timeline;
    const Report report = backend.measure(input_of(bytes, asked.name), asked.load, asked.request, timeline);
    if (reader != nullptr) *reader = timeline.reader;
    return report_json(report);
  } catch (const Error& error) {
    return report_json(Report::of_failure(asked.name, error));
  }
}

Json warnings_json(const std::vector<Warning>& warnings) {
  return json_object([&](FieldSink& out) { describe_warnings(warnings, out); })["warnings"];
}

Json cpu_record(std::string_view bytes, const Asked& asked, unsigned threads) {
  return record_from(*make_cpu_backend(threads), bytes, asked);
}

::testing::AssertionResult agrees(const Json& actual, const Json& expected, double tolerance) {
  const Json found = actual.flatten();
  const Json wanted = expected.flatten();
  for (const auto& [pointer, value] : wanted.items()) {
    const Json own = found.value(pointer, Json("missing"));
    if (own == value) continue;
    if (value.is_number_float() && own.is_number() &&
        fabs(own.get<double>() - value.get<double>()) <= tolerance * (1 + fabs(value.get<double>()))) {
      continue;
    }
    return ::testing::AssertionFailure()
           << pointer << " is " << own << ", not " << value << " " << actual.value("error", Json(""));
  }
  return ::testing::AssertionSuccess();
}

const std::map<std::string, std::string>& sample_files() {
  static const auto files = [] {
    std::map<std::string, std::string> found;
    for (const char* folder : {"tests/cases", "tests/data", "tests/reported", "tests/solids"}) {
      for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const Source source = Source::open(entry.path());
        if (format_of_name(entry.path().string()) != nullptr) {
          const std::string name = entry.path().filename();
          found[found.contains(name) ? "another-" + name : name] = source.peek(0, source.size());
        }
      }
    }
    return found;
  }();
  return files;
}

}  // namespace meshgauge::testing
