cc_library(
    name = "picture",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = ["//core:fmt"],
    visibility = [
        "//cli:__pkg__",
        "//engine:__pkg__",
        "//gpu:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//points",
        "//tables",
    ],
)
