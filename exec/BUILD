cc_library(
    name = "exec",
    hdrs = glob(["*.h"]),
    visibility = [
        "//cpu:__pkg__",
        "//gather:__pkg__",
        "//gpu:__pkg__",
        "//mesh:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core",
    ],
)
