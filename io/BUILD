package(default_visibility = [
    "//api:__pkg__",
    "//bench:__pkg__",
    "//cli:__pkg__",
    "//cpu:__pkg__",
    "//gpu:__subpackages__",
    "//tests:__subpackages__",
])

# Bytes to meshes.
cc_library(
    name = "io",
    srcs = glob([
        "*.cc",
        "gltf/*.cc",
        "obj/*.cc",
        "ply/*.cc",
    ]),
    hdrs = glob([
        "*.h",
        "gltf/*.h",
        "obj/*.h",
        "ply/*.h",
    ]),
    implementation_deps = [
        ":tinyobjloader",
        "@env//:draco",
        "@env//:fast_float",
        "@env//:json",
        "@env//:zlib",
        "@env//:zstd",
    ],
    deps = ["//core"],
)

cc_library(
    name = "tinyobjloader",
    srcs = ["third_party/tinyobjloader.cc"],
    deps = ["@env//:tinyobjloader"],
)

genrule(
    name = "embedded_schema",
    srcs = ["write/report.schema.json"],
    outs = ["write/report.schema.inc"],
    cmd = """(echo -n 'R"embedded('; cat $<; echo ')embedded"') > $@""",
)

# Values to bytes.
cc_library(
    name = "write",
    srcs = glob(["write/*.cc"]) + [":embedded_schema"],
    hdrs = glob(["write/*.h"]),
    deps = [
        ":io",
        "@env//:json",
    ],
)
