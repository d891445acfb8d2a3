load("//tools:layers.bzl", "layers_above")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = layers_above())

unity_library(
    name = "io",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["third_party/*"],
    ),
    hdrs = glob(["**/*.h"]),
    implementation_deps = [
        ":tinyobjloader",
        "//core:fmt",
        "@env//:bzip2",
        "@env//:draco",
        "@env//:expat",
        "@env//:fast_float",
        "@env//:isal",
        "@env//:jpeg",
        "@env//:json",
        "@env//:libarchive",
        "@env//:lzma",
        "@env//:png",
        "@env//:utfcpp",
        "@env//:zstd",
    ],
    linkopts = ["-ldl"],
    deps = ["//mesh"],
)

# What meshgauge-cad shares with its client.
cc_library(
    name = "cad_protocol",
    hdrs = [
        "formats/cad/protocol.h",
        "json_library.h",
    ],
    deps = ["@env//:json"],
)

cc_library(
    name = "tinyobjloader",
    srcs = ["third_party/tinyobjloader.cc"],
    deps = ["@env//:tinyobjloader"],
)
