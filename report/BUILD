load("//tools:layers.bzl", "layers_above")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = layers_above())

unity_library(
    name = "report",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    implementation_deps = ["//core:fmt"],
    deps = [
        "//algorithms:distance",
        "//io",
        "@env//:json",
    ],
)
