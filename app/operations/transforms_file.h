// transforms.json, in which NeRF, its successors and Blender's exporters keep cameras.
#pragma once

#include "algorithms/render/views.h"
#include "report/json.h"

namespace meshgauge {

inline constexpr std::string_view kTransformsFile = "transforms.json";

// Fills in the cameras and their count. Unless `keeps_size`, it also takes the pictures' size, if the file
// has one.
void read_cameras(const std::string& path, bool keeps_size, ViewsRequest& request);

// Within the folder. Without a `map`, that of the picture.
std::string name_of_view(const ViewsRequest& request, size_t number, std::optional<ViewMap> map = {});

Json transforms_json(const ViewsRequest& request, const ViewsResult& result);

}  // namespace meshgauge
