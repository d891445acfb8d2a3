cc_library(
    name = "target",
    testonly = True,
    srcs = ["target.cc"],
    hdrs = ["target.h"],
    visibility = ["//tests:__pkg__"],
    deps = [
        "//core",
        "//io",
    ],
)

# Links only with --config=fuzz, which ./dev fuzz sets.
cc_binary(
    name = "fuzzer",
    testonly = True,
    srcs = ["fuzzer.cc"],
    tags = ["manual"],
    deps = [
        ":target",
        "//io",
    ],
)
