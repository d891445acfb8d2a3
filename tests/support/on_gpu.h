#pragma once

#include <cstdlib>

#include "tests/support/reports.h"

namespace meshgauge::testing {

class OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      backend_ = cuda_gpus().open(0, 4, 0);
    } catch (const Error& error) {
      ASSERT_EQ(std::getenv("MESHGAUGE_REQUIRE_GPU"), nullptr) << error.what();
      GTEST_SKIP() << error.what();
    }
  }

  Backend& gpu() { return *backend_; }

 private:
  std::unique_ptr<Backend> backend_;
};

}  // namespace meshgauge::testing
