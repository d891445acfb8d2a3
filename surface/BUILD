cc_library(
    name = "surface",
    hdrs = glob(["*.h"]),
    visibility = [
        "//measure:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//spatial",
    ],
)
