package(default_visibility = [
    "//batch:__pkg__",
    "//bench:__pkg__",
    "//cli:__pkg__",
    "//cpu:__pkg__",
    "//engine:__pkg__",
    "//gather:__pkg__",
    "//gpu:__pkg__",
    "//report:__pkg__",
    "//tests:__subpackages__",
])

NOT_READERS = [
    "third_party/*",
    "write/**",
]

# Bytes to meshes.
cc_library(
    name = "io",
    srcs = glob(
        ["**/*.cc"],
        exclude = NOT_READERS,
    ),
    hdrs = glob(
        ["**/*.h"],
        exclude = NOT_READERS,
    ),
    implementation_deps = [
        ":tinyobjloader",
        "//core:fmt",
        "@env//:bzip2",
        "@env//:draco",
        "@env//:expat",
        "@env//:fast_float",
        "@env//:isal",
        "@env//:json",
        "@env//:libarchive",
        "@env//:lzma",
        "@env//:utfcpp",
        "@env//:zstd",
    ],
    deps = ["//mesh"],
)

cc_library(
    name = "tinyobjloader",
    srcs = ["third_party/tinyobjloader.cc"],
    deps = ["@env//:tinyobjloader"],
)

# Meshes and tables to bytes.
cc_library(
    name = "write",
    srcs = glob(["write/**/*.cc"]),
    hdrs = glob(["write/**/*.h"]),
    implementation_deps = [
        "//core:fmt",
        "@env//:isal",
        "@env//:json",
        "@env//:png",
    ],
    deps = [":io"],
)
