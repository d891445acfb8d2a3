load("//tools:copts.bzl", "NO_RPATH")
load("//tools:unity.bzl", "unity_library")

# These need an environment of their own, so only ./dev builds them, by name.

unity_library(
    name = "reading",
    srcs = glob(
        ["*.cc"],
        exclude = ["main.cc"],
    ),
    hdrs = glob(["*.h"]),
    tags = ["manual"],
    deps = [
        "//io:cad_protocol",
        "@occt",
    ],
)

cc_binary(
    name = "meshgauge-cad",
    srcs = ["main.cc"],
    linkopts = NO_RPATH + ["-Wl,-rpath,$$ORIGIN/lib"],
    tags = ["manual"],
    deps = [":reading"],
)
