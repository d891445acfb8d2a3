package(default_visibility = ["//visibility:public"])

[
    cc_library(
        name = name,
        srcs = archives,
        hdrs = glob([name + "/**"]),
        includes = [name],
    )
    for name, archives in {
        "cli11": [],
        "draco": ["lib/libdraco.a"],
        "fast_float": [],
        "json": [],
        "zlib": ["lib/libz.a"],
        "zstd": ["lib/libzstd.a"],
    }.items()
]

cc_library(
    name = "tinyobjloader",
    hdrs = ["tinyobjloader/tiny_obj_loader.h"],
    defines = ["TINYOBJLOADER_USE_DOUBLE"],
    includes = ["tinyobjloader"],
)

cc_library(
    name = "cuda",
    srcs = ["lib/libcudart_static.a"],
    hdrs = glob(["cuda/include/**"]),
    includes = [
        "cuda/include",
        "cuda/include/cccl",
    ],
    linkopts = [
        "-ldl",
        "-lrt",
        "-pthread",
    ],
    visibility = [
        "@meshgauge//examples:__pkg__",
        "@meshgauge//gpu:__subpackages__",
    ],
)

# GoogleTest is packaged only as a shared library, so tests share its C++ runtime too.
cc_library(
    name = "gtest",
    testonly = True,
    hdrs = glob(["gtest/**"]),
    includes = ["gtest"],
    linkopts = [
        "-L%{prefix}/lib",
        "-Wl,-rpath,%{prefix}/lib",
        "-Wl,--allow-shlib-undefined",
        "-lgtest_main",
        "-lgtest",
        "-lstdc++",
    ],
)
