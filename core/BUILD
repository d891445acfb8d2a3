load("//tools:layers.bzl", "layers_above")

package(default_visibility = layers_above())

cc_library(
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
