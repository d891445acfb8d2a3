cc_library(
    name = "repair",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["repair.h"],
    ),
    hdrs = ["repair.h"],
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//cpu",
        "//solid",
    ],
)
