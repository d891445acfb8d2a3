load("//tools:cuda.bzl", "cuda_library")
load("//tools:layers.bzl", "layers_above")

package(default_visibility = layers_above())

# The executor that runs many meshes in each launch. It needs no CUDA, so tests can play its device.
cc_library(
    name = "multi_mesh",
    srcs = glob(["multi_mesh/*.cc"]),
    hdrs = glob(["multi_mesh/*.h"]),
    deps = ["//io"],
)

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
    deps = [":multi_mesh"],
)

cuda_library(
    name = "kernels",
    srcs = glob(["kernels/*.cu"]),
    hdrs = glob(["*.cuh"]),
    visibility = ["//visibility:private"],
    deps = [
        ":runtime",
        "//algorithms",
        "@env//:cuda",
    ],
)

cc_library(
    name = "gpu",
    srcs = ["load.cc"],
    hdrs = glob(
        ["*.h"],
        exclude = ["check.h"],
    ),
    implementation_deps = [":kernels"],
    deps = [":runtime"],
)

cuda_library(
    name = "yardsticks",
    srcs = ["yardsticks/yardsticks.cu"],
    hdrs = glob(["*.cuh"]) + ["yardsticks/yardsticks.h"],
    textual_hdrs = ["yardsticks/yardsticks.h"],
    deps = [
        ":runtime",
        "//algorithms:tables",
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
