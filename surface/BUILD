cc_library(
    name = "surface",
    hdrs = glob(["*.h"]),
    visibility = [
        "//solid:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//spatial",
    ],
)
