// The page of `inspect --html`.
#pragma once

#include "app/backends/backend.h"
#include "cli/page/page_file.h"
#include "report/inspection/use.h"

namespace meshgauge::cli {

class MeshPage {
 public:
  explicit MeshPage(const std::string& path);

  // The report must be the surface's, with all that use.add_to() asks for.
  void take(SurfaceHandle& surface, const Report& measured, const IntendedUse& intended,
            std::optional<UpAxis> up, Timeline& timeline);
  void commit() { file_.commit(data_); }

 private:
  PageFile file_;
  Json data_;
};

}  // namespace meshgauge::cli
