#include "tests/support/dialects.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace meshgauge::testing {
namespace {

class Speller {
 public:
  Speller(Dialect dialect, Random& random) : dialect_(dialect), random_(random) {
    line_end_ = pick({"\n", "\r\n", "\r"}, {});
    text = pick({"", "\xEF\xBB\xBF"}, {});
  }

  // The first choice is the clean one.
  std::string pick(std::vector<std::string> common, const std::vector<std::string>& rare) {
    if (dialect_ == Dialect::kClean) return common[0];
    if (dialect_ == Dialect::kRare && below(random_, 4) == 0) {
      common.insert(common.end(), rare.begin(), rare.end());
    }
    return common[below(random_, common.size())];
  }

  std::string number(double value) {
    std::string fortran = fmt::format("{:.17E}", value);
    std::ranges::replace(fortran, 'E', 'D');
    const std::string hex = fmt::format("{}{:a}", value < 0 ? "-" : "", fabs(value));
    return pick({fmt::format("{}", value), fmt::format("{:.17g}", value), fmt::format("{:+.18e}", value),
                 fmt::format("{:.30f}", value)},
                {fortran, hex});
  }

  std::string index(size_t number, size_t so_far) {
    return pick({std::to_string(number + 1), "-" + std::to_string(so_far - number)},
                {"+00" + std::to_string(number + 1)});
  }

  void statement(const std::string& keyword, const std::vector<std::string>& fields) {
    text += pick({"", "", "", "  ", "\t", line_end_, "# f 1 2 3 \\" + line_end_, "s off" + line_end_},
                 {"// remark" + line_end_}) +
            keyword;
    for (const std::string& field : fields) {
      text += pick({" ", " ", "  ", "\t"}, {" \\" + line_end_, "\\ " + line_end_ + "\t"}) + field;
    }
    text += pick({"", "", " ", " # v 1 2 3"}, {"#tight"}) + line_end_;
  }

  void name(const std::string& keyword, const std::string& name) {
    text += keyword + pick({" ", "\t "}, {}) + name + pick({"", "  "}, {}) + line_end_;
  }

  std::string finish() {
    if (pick({"", "cut"}, {}) == "cut") text.resize(text.size() - line_end_.size());
    return text + pick({"", "\x1A", std::string(700, '\0')}, {});
  }

  std::string text;

 private:
  Dialect dialect_;
  Random& random_;
  std::string line_end_;
};

}  // namespace

std::string random_obj(uint64_t seed, Dialect dialect, Random& style) {
  Random random(seed);
  Speller out(dialect, style);
  size_t vertices = 0;
  size_t attributes = 0;
  for (size_t faces = 1 + below(random, 60); faces > 0; --faces) {
    if (below(random, 4) == 0) {
      out.name(std::array{"o", "g", "usemtl"}[below(random, 3)],
               std::array{"a", "left side", "Material #25", "c:\\"}[below(random, 4)]);
    }
    // Corners at rising angles and any radius make a simple polygon, often a concave one.
    const size_t corners = 3 + below(random, 3) * below(random, 5);
    const Vec3 center{between(random, -50, 50), between(random, -50, 50), between(random, -50, 50)};
    for (size_t corner = 0; corner < corners; ++corner, ++vertices) {
      const double angle = 2 * kPi * static_cast<double>(corner) / static_cast<double>(corners);
      const Vec3 p = center + Vec3{cos(angle), sin(angle), cos(angle) / 2} * between(random, 0.2, 3);
      out.statement(
          "v", {out.number(p.x), out.number(p.y), out.number(p.z) + out.pick({"", " 1", " 0.5 0.25 1"}, {})});
    }
    const size_t form = below(random, 4);
    for (size_t left = form == 0 ? 0 : 3; left > 0; --left, ++attributes) {
      out.statement("vt", {out.number(between(random, 0, 1)),
                           out.number(between(random, 0, 1)) + out.pick({"", " 0"}, {})});
      out.statement("vn", {out.number(between(random, -1, 1)), "0", "1"});
    }
    std::vector<std::string> fields;
    for (size_t corner = 0; corner < corners; ++corner) {
      const auto attribute = [&] { return out.index(below(random, attributes), attributes); };
      std::string field = out.index(vertices - corners + corner, vertices);
      if (form == 0) field += out.pick({"", "//", "/"}, {});
      if (form != 0) field += "/" + (form == 2 ? "" : attribute());
      if (form >= 2) field += "/" + attribute();
      fields.push_back(field);
    }
    out.statement("f", fields);
    if (below(random, 10) == 0) {
      out.statement(below(random, 2) == 0 ? "l" : "p", {out.index(0, vertices), out.index(2, vertices)});
    }
  }
  return out.finish();
}

}  // namespace meshgauge::testing
