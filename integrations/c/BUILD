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
        "//app:operations",
        "//core",
        "//core:fmt",
        "//gpu",
        "//report",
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
