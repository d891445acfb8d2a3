load("//tools:layers.bzl", "layers_above")

package(default_visibility = layers_above())

cc_library(
    name = "mesh",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = ["//core"],
)

cc_library(
    name = "spatial",
    hdrs = glob(["spatial/*.h"]),
    deps = [":mesh"],
)

cc_library(
    name = "surface",
    hdrs = glob(["surface/*.h"]),
    deps = [":spatial"],
)
