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
    "device_gathering.h",
    "executor_backend.h",
    "load.h",
]

cc_library(
    name = "cpu_backend",
    srcs = CPU_SOURCES,
    hdrs = CPU_HEADERS,
    copts = SCHEDULE,
    implementation_deps = ["//cpu"],
    deps = [
        "//distance",
        "//gather",
        "//io",
        "//picture",
        "//points",
        "//tables",
    ],
)

cc_library(
    name = "engine",
    srcs = glob(
        ["*.cc"],
        exclude = CPU_SOURCES,
    ),
    hdrs = glob(
        ["*.h"],
        exclude = CPU_HEADERS,
    ),
    implementation_deps = [
        "//core:fmt",
        "//gpu",
    ],
    deps = [":cpu_backend"],
)
