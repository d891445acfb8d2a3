load("//tools:copts.bzl", "SCHEDULE")
load("//tools:libraries.bzl", "release_libraries")

cc_library(
    name = "headers",
    hdrs = glob(["include/meshgauge/*"]),
    includes = ["include"],
)

cc_library(
    name = "c_interface",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["typed.cc"],
    ),
    copts = SCHEDULE,
    deps = [
        ":headers",
        "//core:fmt",
        "//cpu",
        "//engine",
        "//gpu",
        "//gpu:caller_kernels",
        "//report",
    ],
)

cc_library(
    name = "api",
    srcs = ["typed.cc"],
    visibility = ["//visibility:public"],
    deps = [":c_interface"],
)

release_libraries(
    name = "libraries",
    library = ":api",
    visibility = ["//visibility:public"],
)
