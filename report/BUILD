load("//tools:layers.bzl", "layers_above")

package(default_visibility = layers_above())

cc_library(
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
