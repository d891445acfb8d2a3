cc_library(
    name = "solid",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = [
        "//measure:__pkg__",
        "//repair:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//surface",
    ],
)
