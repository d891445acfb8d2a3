cc_library(
    name = "report",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    implementation_deps = [
        "//core:fmt",
    ],
    visibility = [
        "//api:__pkg__",
        "//batch:__pkg__",
        "//cli:__pkg__",
        "//engine:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//distance",
        "//io",
        "//measure",
        "@env//:json",
    ],
)
