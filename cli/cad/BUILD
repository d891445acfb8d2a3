load("//tools:copts.bzl", "NO_RPATH")
load("//tools:folder_link.bzl", "folder_link")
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

# The program finds its libraries in a folder beside it.
folder_link(
    name = "lib",
    tags = ["manual"],
    target = "@occt//:libraries",
)

cc_binary(
    name = "meshgauge-cad",
    srcs = ["main.cc"],
    data = [":lib"],
    linkopts = NO_RPATH + ["-Wl,-rpath,$$ORIGIN/lib"],
    tags = ["manual"],
    deps = [":reading"],
)
