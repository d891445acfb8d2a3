cc_library(
    name = "points",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//engine:__pkg__",
        "//gpu:__pkg__",
        "//picture:__pkg__",
        "//report:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//measure",
        "//spatial/fitted",
    ],
)
