// All that comes from the declarations of fields. A new section is held to these without a line here.
#include <fmt/ranges.h>

#include "report/values.h"
#include "tests/support/meshes.h"
#include "tests/support/reports.h"

namespace meshgauge::testing {
namespace {

std::vector<Report> sample_reports() {
  std::vector<Report> reports;
  for (const auto& [name, bytes] : sample_files()) {
    const std::string path = "tests/cases/\x7F\xC2\x9B\"\xFF" + name;
    try {
      Timeline timeline;
      Request request = everything(static_cast<PartKind>(reports.size() % kPartKindNames.size())).request;
      request.percentiles = reports.size() % 3 == 0;
      reports.push_back(make_cpu_backend(1)->measure(input_of(bytes, path), {}, request, timeline));
      timeline.kernels.resize(reports.size() % 3);
      reports.back().run = timeline;
    } catch (const Error& error) {
      reports.push_back(Report::of_failure(path, error));
    }
  }
  return reports;
}

std::string without_digits(std::string text) {
  std::erase_if(text, [](char letter) { return std::isdigit(static_cast<uint8_t>(letter)) != 0; });
  return text;
}

TEST(Fields, ArePrintedAsTheJsonLibraryPrintsThem) {
  for (const Report& report : sample_reports()) {
    for (const bool indented : {false, true}) {
      // The library's digits are not always the fewest, so the printed ones go through it once.
      const std::string text = json_text(report, indented);
      const std::string of_tree = json_text(report_json(report), indented);
      ASSERT_EQ(json_text(Json::parse(text), indented), of_tree);
      ASSERT_EQ(without_digits(text), without_digits(of_tree));
    }
  }
}

TEST(Fields, HaveTheSameValuesInARowAsInJson) {
  for (const Report& report : sample_reports()) {
    const Json record = Json::parse(json_text(report));
    const FieldValues values(report);
    for (const ReportField* field : report_fields()) {
      const Json& expected = field->value_in(record);
      if (field->is_list_of_words() && expected.is_array()) {
        ASSERT_EQ(values[*field], fmt::to_string(fmt::join(expected.get<std::vector<std::string>>(), " ")));
      } else {
        ASSERT_EQ(values[*field], expected.is_structured() ? Json(true) : expected) << field->name;
      }
    }
  }
}

TEST(Fields, HaveNamesOfTheirOwnAndSayWhatTheyMean) {
  std::set<std::string> names;
  for (const ReportField& field : all_fields()) {
    if (field.declared.name.empty()) continue;
    EXPECT_TRUE(names.insert(field.name).second) << field.name;
    EXPECT_TRUE(field.declared.meaning.ends_with('.')) << field.name;
  }
}

TEST(Fields, ScaleAsTheirDimensionsSay) {
  using enum Dimension;
  const std::map<Dimension, int> powers = {{kRatio, 0}, {kAngle, 0},  {kLength, 1}, {kOverallLength, 1},
                                           {kArea, 2},  {kVolume, 3}, {kInertia, 5}};
  const Soup soup = tilted(torus(9, 7));
  const Json small = cpu_record(soup.obj(), everything()).flatten();
  const Json large = cpu_record(soup.moved([](Vec3 p) { return p * 2; }).obj(), everything()).flatten();
  int compared = 0;
  for (const ReportField& field : all_fields()) {
    const Json value = small.value(field.pointer.to_string(), Json());
    const Dimension dimension = field.declared.dimension.value_or(kRatio);
    if (!value.is_number_float() || dimension == kUnrelated) continue;
    EXPECT_DOUBLE_EQ(large[field.pointer.to_string()], std::ldexp(value.get<double>(), powers.at(dimension)))
        << field.name;
    ++compared;
  }
  EXPECT_GT(compared, 90);
}

}  // namespace
}  // namespace meshgauge::testing
