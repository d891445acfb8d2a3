cc_library(
    name = "spatial",
    hdrs = glob(["*.h"]),
    visibility = [
        "//spatial/fitted:__pkg__",
        "//surface:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//mesh",
    ],
)
