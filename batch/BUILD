cc_library(
    name = "batch",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//core:fmt",
    ],
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//engine",
        "//io:write",
        "//report",
    ],
)
