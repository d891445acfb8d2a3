package(default_visibility = ["//visibility:public"])

[
    cc_library(
        name = name,
        srcs = archives,
        hdrs = glob([name + "/**"]),
        includes = [name],
    )
    for name, archives in {
        "bzip2": ["lib/libbz2.a"],
        "dlpack": [],
        "draco": ["lib/libdraco.a"],
        "expat": ["lib/libexpat.a"],
        "fast_float": [],
        "fmt": [],
        "isal": ["lib/libisal.a"],
        "jpeg": ["lib/libturbojpeg.a"],
        "json": [],
        "libarchive": ["lib/libarchive.a"],
        "lzma": ["lib/liblzma.a"],
        "png": [
            "lib/libpng16.a",
            "lib/libz.a",
        ],
        "python": [],
        "utfcpp": [],
        "zstd": ["lib/libzstd.a"],
    }.items()
]

# The project compiles the bodies of these, and of fmt, in its third_party folders.
[
    cc_library(
        name = name,
        hdrs = glob([name + "/**"]),
        defines = [define],
        includes = [name],
    )
    for name, define in {
        "cli11": "CLI11_COMPILE",
        "tinyobjloader": "TINYOBJLOADER_USE_DOUBLE",
    }.items()
]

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
