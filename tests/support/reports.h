// Reports, or error records, of files in memory.
#pragma once

#include <gtest/gtest.h>

#include "app/backends/backend.h"
#include "report/json.h"

namespace meshgauge::testing {

Input input_of(std::string_view bytes, const std::string& name = "mesh");

struct Asked {
  Request request;
  LoadOptions load;
  std::string name = "mesh";
};

// The default sections, with percentiles and parts.
Asked in_detail(PartKind parts = PartKind::kComponent);

// The optional ones too. The solid's accuracy is coarse, since a random soup takes a second to measure well.
Asked everything(PartKind parts = PartKind::kComponent);

// `reader`, if given, gets the name of the one that ran.
Json record_from(Backend& backend, std::string_view bytes, const Asked& asked = {},
                 std::string* reader = nullptr);
Json cpu_record(std::string_view bytes, const Asked& asked = {}, unsigned threads = 1);

Json warnings_json(const std::vector<Warning>& warnings);

// Runs the GPU's algorithms on a ShuffledExecutor.
Backend& shuffled_backend();

// How often that has run the kernel of this name.
int shuffled_launches(const std::string& name);

// Makes one allocation of it fail, after so many others. -1 for none.
void fail_shuffled_allocation(int64_t after);

// Every value of `expected` is in `actual`: reals within `tolerance` times (1 + their size), the rest
// exactly.
::testing::AssertionResult agrees(const Json& actual, const Json& expected, double tolerance);

// The files in tests/cases and tests/data, by name.
const std::map<std::string, std::string>& sample_files();

}  // namespace meshgauge::testing
