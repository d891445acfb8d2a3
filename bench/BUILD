package(default_visibility = ["//tests:__subpackages__"])

cc_library(
    name = "torus",
    hdrs = ["torus.h"],
    deps = ["//mesh"],
)

cc_binary(
    name = "make_torus",
    srcs = ["make_torus.cc"],
    deps = [
        ":torus",
        "//io:write",
    ],
)

cc_binary(
    name = "tinyobj_area",
    srcs = ["tinyobj_area.cc"],
    deps = ["//io:tinyobjloader"],
)

cc_binary(
    name = "empty",
    srcs = ["empty.c"],
)

cc_binary(
    name = "kernels",
    srcs = ["kernels.cc"],
    deps = [
        ":torus",
        "//api",
        "//gpu",
        "//gpu:yardsticks",
        "//tables",
    ],
)

filegroup(
    name = "programs",
    srcs = [
        ":empty",
        ":kernels",
        ":make_torus",
        ":tinyobj_area",
    ],
)
