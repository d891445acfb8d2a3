load("//tools:libraries.bzl", "release_libraries")

# For the CPU's kernels: interleaves independent chains of square roots and divisions, which are too long for the
# processor to overlap by itself.
SCHEDULE = [
    "-fschedule-insns",
    "-fsched-pressure",
]

cc_library(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = SCHEDULE,
    implementation_deps = [
        "//cpu",
        "//gpu",
    ],
    visibility = [
        "//bench:__pkg__",
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//analysis",
        "//core",
        "//io",
        "//io:write",
    ],
)

cc_library(
    name = "headers",
    hdrs = glob(["include/meshgauge/*"]),
    includes = ["include"],
)

cc_library(
    name = "c_interface",
    srcs = glob(
        ["library/*"],
        exclude = ["library/typed.cc"],
    ),
    copts = SCHEDULE,
    deps = [
        ":engine",
        ":headers",
        "//cpu",
        "//gpu",
        "//gpu:caller_kernels",
    ],
)

cc_library(
    name = "api",
    srcs = ["library/typed.cc"],
    visibility = ["//visibility:public"],
    deps = [":c_interface"],
)

release_libraries(
    name = "libraries",
    library = ":api",
    visibility = ["//visibility:public"],
)
