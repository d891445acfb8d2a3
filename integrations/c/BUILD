load("//tools:copts.bzl", "SCHEDULE")
load("//tools:libraries.bzl", "release_libraries")
load("//tools:unity.bzl", "unity_library")

cc_library(
    name = "headers",
    hdrs = glob(["include/meshgauge/*"]),
    includes = ["include"],
)

cc_library(
    name = "buffers",
    srcs = ["cpu_buffers.cc"] + select({
        "//tools:without_cuda": ["no_gpu_buffers.cc"],
        "//conditions:default": ["gpu_buffers.cc"],
    }),
    hdrs = ["buffers.h"],
    copts = SCHEDULE,
    deps = [
        ":headers",
        "//app:backends",
        "//core:fmt",
    ] + select({
        "//tools:without_cuda": [],
        "//conditions:default": ["//gpu"],
    }),
)

unity_library(
    name = "c_interface",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "*buffers.*",
            "typed.cc",
        ],
    ),
    deps = [
        ":buffers",
        "//app:operations",
        "//core:fmt",
    ],
)

cc_library(
    name = "c",
    srcs = ["typed.cc"],
    visibility = ["//visibility:public"],
    deps = [":c_interface"],
)

release_libraries(
    name = "libraries",
    library = ":c",
    visibility = ["//visibility:public"],
)
