cc_library(
    name = "mesh",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench:__pkg__",
        "//io:__pkg__",
        "//spatial:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//exec",
    ],
)
