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
        "//io",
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
        "//algorithms:tables",
        "//gpu",
        "//gpu:yardsticks",
        "//integrations/c",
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
