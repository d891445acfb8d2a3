cc_library(
    name = "tables",
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench:__pkg__",
        "//engine:__pkg__",
        "//gpu:__pkg__",
        "//picture:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//measure",
    ],
)
