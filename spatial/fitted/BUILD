cc_library(
    name = "fitted",
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench:__pkg__",
        "//points:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = ["//spatial"],
)
