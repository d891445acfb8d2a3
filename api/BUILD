cc_library(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    implementation_deps = [
        "//cpu",
        "//gpu",
    ],
    visibility = [
        "//bench:__pkg__",
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//analysis",
        "//core",
        "//io",
    ],
)
