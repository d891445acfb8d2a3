cc_library(
    name = "core",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [":fmt"],
    linkopts = ["-pthread"],
    visibility = ["//:__subpackages__"],
    deps = ["//geometry"],
)

cc_library(
    name = "fmt",
    srcs = ["third_party/fmt.cc"],
    visibility = ["//:__subpackages__"],
    deps = ["@env//:fmt"],
)
