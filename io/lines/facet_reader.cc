#include "io/lines/facet_grammar.h"
#include "io/lines/plain_readers.h"
#include "io/text.h"

namespace meshgauge::lines {
namespace {

bool ends_facet(std::string_view line) {
  constexpr std::string_view kWord = "endfacet";
  return line.size() >= kWord.size() && lower_case(line.substr(line.size() - kWord.size())) == kWord;
}

__attribute__((flatten)) void collect_facets(std::string_view text, Collector& collector) {
  const NumberTables& tables = number_tables();
  for (const char* at = text.begin(); at < text.end() && collector.notes == 0;) {
    at = after_line_end(parse_stl_statement(at, collector, tables));
  }
}

}  // namespace

bool read_facets(const Text& text, ChunkReader& reader) {
  return reader.read(text, ends_facet, collect_facets);
}

bool describe(const FacetLayout& /*layout*/, const Tally& tally, const Input& /*input*/,
              const ReadOptions& /*options*/, MeshInfo& info) {
  std::string_view names = tally.names;
  bool is_in_solid = false;
  uint64_t triangles_in_solids = 0;
  for (const NameRecord& record : tally.records) {
    const std::string_view name = names.substr(0, record.length);
    names.remove_prefix(record.length);
    // A few writers put a facet on the line of a name.
    if ((record.kind == NameKind::kObject) == is_in_solid ||
        lower_case(name).find("facet") != std::string::npos) {
      return false;
    }
    if (!is_in_solid && record.first_triangle != triangles_in_solids) return false;
    is_in_solid = !is_in_solid;
    triangles_in_solids = record.first_triangle;
    info.objects.begin(is_in_solid ? name : "", record.first_triangle);
  }
  describe_counts(tally.counts, info);
  return !is_in_solid && triangles_in_solids == tally.counts.triangles && triangles_in_solids > 0;
}

}  // namespace meshgauge::lines
