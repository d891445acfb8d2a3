load("//tools:libraries.bzl", "release_libraries")

cc_library(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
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
    deps = [
        ":engine",
        ":headers",
        "//cpu",
        "//gpu",
        "//gpu:caller_kernels",
    ],
)

cc_library(
    name = "typed",
    srcs = ["library/typed.cc"],
    deps = [":headers"],
)

# For programs that are built along with the project.
cc_library(
    name = "api",
    visibility = ["//visibility:public"],
    deps = [
        ":c_interface",  # do not sort: the linker needs it last
        ":typed",
    ],
)

release_libraries(
    name = "libraries",
    c_interface = ":c_interface",
    typed = ":typed",
    visibility = ["//visibility:public"],
)
