load("//tools:cuda.bzl", "cuda_library")

package(default_visibility = [
    "//api:__pkg__",
    "//bench:__pkg__",
    "//engine:__pkg__",
    "//python:__pkg__",
    "//tests:__subpackages__",
])

# The host's side. Its public headers need no CUDA.
cc_library(
    name = "runtime",
    srcs = glob(
        ["*.cc"],
        exclude = ["load.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["load.h"],
    ),
    implementation_deps = [
        "//core:fmt",
        "@env//:cuda",
    ],
    visibility = ["//visibility:private"],
    deps = [
        "//exec",
        "//gather:device",
    ],
)

cuda_library(
    name = "kernels",
    srcs = glob(
        ["kernels/*.cu"],
        exclude = [
            "kernels/caller_buffers.cu",
            "kernels/picture.cu",
            "kernels/points.cu",
            "kernels/read.cu",
        ],
    ),
    hdrs = glob(["*.cuh"]),
    visibility = ["//visibility:private"],
    deps = [
        ":runtime",
        "//distance",
        "//tables",
        "@env//:cuda",
    ],
)

# Apart, so that a change to a reader compiles no other kernel.
cuda_library(
    name = "read_kernels",
    srcs = ["kernels/read.cu"],
    hdrs = glob(["*.cuh"]),
    visibility = ["//visibility:private"],
    deps = [
        ":kernels",
        "//io",
    ],
)

cuda_library(
    name = "point_kernels",
    srcs = ["kernels/points.cu"],
    hdrs = glob(["*.cuh"]),
    visibility = ["//visibility:private"],
    deps = [
        ":kernels",
        "//points",
    ],
)

cuda_library(
    name = "picture_kernels",
    srcs = ["kernels/picture.cu"],
    hdrs = glob(["*.cuh"]),
    visibility = ["//visibility:private"],
    deps = [
        ":point_kernels",
        "//picture",
    ],
)

cc_library(
    name = "gpu",
    srcs = ["load.cc"],
    hdrs = glob(
        ["*.h"],
        exclude = ["check.h"],
    ),
    implementation_deps = [
        ":picture_kernels",
        ":point_kernels",
        ":read_kernels",
    ],
    deps = [
        ":runtime",
        "//io",
    ],
)

cuda_library(
    name = "caller_kernels",
    srcs = ["kernels/caller_buffers.cu"],
    hdrs = glob(["*.cuh"]),
    deps = [
        ":kernels",
    ],
)

cuda_library(
    name = "yardsticks",
    srcs = ["yardsticks/yardsticks.cu"],
    hdrs = glob(["*.cuh"]) + ["yardsticks/yardsticks.h"],
    textual_hdrs = ["yardsticks/yardsticks.h"],
    deps = [
        ":runtime",
        "//tables",
        "@env//:cuda",
    ],
)

cuda_library(
    name = "probes",
    srcs = ["probes/count_visits.cu"],
    hdrs = glob(["*.cuh"]) + ["probes/count_visits.h"],
    textual_hdrs = ["probes/count_visits.h"],
    deps = [
        ":runtime",
        "@env//:cuda",
    ],
)
