cc_library(
    name = "distance",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//engine:__pkg__",
        "//gpu:__pkg__",
        "//report:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//measure",
    ],
)
