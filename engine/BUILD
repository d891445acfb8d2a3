load("//tools:copts.bzl", "SCHEDULE")

package(default_visibility = [
    "//api:__pkg__",
    "//batch:__pkg__",
    "//cli:__pkg__",
    "//python:__pkg__",
    "//tests:__subpackages__",
])

# Apart from the rest, so that it can be built with sanitizers and without CUDA.
CPU_SOURCES = [
    "backend.cc",
    "cpu_backend.cc",
]

CPU_HEADERS = [
    "backend.h",
    "device_multi_mesh.h",
    "executor_backend.h",
    "load.h",
]

cc_library(
    name = "cpu_backend",
    srcs = CPU_SOURCES,
    hdrs = CPU_HEADERS,
    copts = SCHEDULE,
    implementation_deps = [
        "//core:fmt",
        "//cpu",
    ],
    deps = [
        "//distance",
        "//gather",
        "//io",
        "//picture",
        "//points",
        "//tables",
    ],
)

CUDA_SOURCES = [
    "gpu_backend.cc",
    "gpu_multi_mesh.cc",
]

cc_library(
    name = "cuda_gpus",
    srcs = CUDA_SOURCES + ["gpu_multi_mesh.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":cpu_backend",
        "//core:fmt",
        "//gpu",
    ],
)

cc_library(
    name = "no_gpus",
    srcs = ["no_gpus.cc"],
    visibility = ["//visibility:private"],
    deps = [":cpu_backend"],
)

cc_library(
    name = "engine",
    srcs = glob(
        ["*.cc"],
        exclude = CPU_SOURCES + CUDA_SOURCES + ["no_gpus.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = CPU_HEADERS + ["gpu_multi_mesh.h"],
    ),
    implementation_deps = ["//core:fmt"] + select({
        "//tools:without_cuda": [":no_gpus"],
        "//conditions:default": [":cuda_gpus"],
    }),
    deps = [":cpu_backend"],
)
