cc_library(
    name = "cpu",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//api:__pkg__",
        "//engine:__pkg__",
        "//gather:__pkg__",
        "//python:__pkg__",
        "//repair:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//exec",
        "//io",
    ],
)
