// Checks reports against rules and a baseline, and gives the verdicts of `check`.
#pragma once

#include "report/baseline.h"
#include "report/compare.h"
#include "report/inspection/use.h"
#include "report/rule.h"

namespace meshgauge {

struct Criteria {
  std::vector<Rule> expectations;
  IntendedUse use;
  const Baseline* baseline = nullptr;
  bool updates_baseline = false;  // A difference from it is then no failure.
  Tolerances tolerances;
};

struct Judgement {
  Json verdict;
  std::optional<std::string> new_entry;  // For the baseline. An empty one drops the old.
};

// Any number of threads may use one at once.
class Judge {
 public:
  // A new entry gets what is `asked` for. Sections that it lacks are not compared, except that a baseline
  // brings in optional ones unless `excludes_the_rest`.
  Judge(Criteria criteria, const Request& asked, bool excludes_the_rest);

  // What the reports must hold: only what will be compared or stored.
  const Request& request() const { return request_; }

  Judgement judge(const Report& report) const;

  // For an entry of the baseline whose file is missing.
  Judgement judge_gone(const std::string& path) const;

 private:
  Json baseline_failures(const std::string& path, const Json& record) const;
  std::string entry_text(const std::string& path, Json record) const;

  Criteria criteria_;
  Sections asked_;
  Request request_;
};

}  // namespace meshgauge
