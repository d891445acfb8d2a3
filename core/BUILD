load("//tools:layers.bzl", "layers_above")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = layers_above())

unity_library(
    name = "core",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["third_party/*"],
    ),
    hdrs = glob(["**/*.h"]),
    implementation_deps = [":fmt"],
    linkopts = ["-pthread"],
)

cc_library(
    name = "fmt",
    srcs = ["third_party/fmt.cc"],
    deps = ["@env//:fmt"],
)
