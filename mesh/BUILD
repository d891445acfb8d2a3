load("//tools:layers.bzl", "layers_above")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = layers_above())

unity_library(
    name = "mesh",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//core:fmt"],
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
