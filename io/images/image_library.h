// The images of one model, each read once. No number of the geometry depends on them, so every fault is a
// warning.
#pragma once

#include <map>

#include "io/side_files.h"

namespace meshgauge {

class ImageLibrary {
 public:
  ImageLibrary(const Input& model, const ReadOptions& options, MeshInfo& info)
      : side_files_(model, info), keeps_bytes_(options.keep_colours), info_(info) {}

  // A side file. `named_in` is the side file that has the name, if any.
  std::shared_ptr<const Image> named(std::string_view name, const std::string& named_in = "");

  // One that SideFiles has located.
  std::shared_ptr<const Image> at(std::string_view name, const std::string& path);

  // One within the model, whose `name` tells it from the others there.
  std::shared_ptr<const Image> embedded(const std::string& name, const std::function<Source()>& open);

 private:
  std::shared_ptr<const Image> read(Image image, const std::function<Source()>& open);

  SideFiles side_files_;
  bool keeps_bytes_;
  MeshInfo& info_;
  uint64_t bytes_read_ = 0;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Image>> by_name_;
  std::map<std::string, std::shared_ptr<const Image>> by_file_;
  std::map<std::string, std::shared_ptr<const Image>> embedded_;
};

}  // namespace meshgauge
