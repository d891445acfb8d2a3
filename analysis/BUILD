cc_library(
    name = "analysis",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//api:__pkg__",
        "//bench:__pkg__",
        "//cpu:__pkg__",
        "//gpu:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//core"],
)
