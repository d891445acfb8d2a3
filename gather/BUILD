package(default_visibility = [
    "//engine:__pkg__",
    "//gpu:__pkg__",
    "//tests:__subpackages__",
])

# What a device implements. Apart, so that a change to the rest compiles no kernel.
cc_library(
    name = "device",
    hdrs = ["device.h"],
    deps = ["//exec"],
)

cc_library(
    name = "gather",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["device.h"],
    ),
    deps = [
        ":device",
        "//cpu",
    ],
)
