cc_library(
    name = "cpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//api:__pkg__",
        "//bench:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//analysis",
        "//core",
        "//io",
    ],
)
