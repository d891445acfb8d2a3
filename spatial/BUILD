cc_library(
    name = "spatial",
    hdrs = glob(["*.h"]),
    visibility = [
        "//surface:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//mesh",
    ],
)
