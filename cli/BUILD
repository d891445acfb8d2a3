load("//tools:copts.bzl", "NO_RPATH")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = ["//tests:__subpackages__"])

# Each becomes one string literal of its files.
PAGE_PARTS = {
    "collection_body": ["collection.html"],
    "collection_script": [
        "files.js",
        "filters.js",
        "collection.js",
    ],
    "common_script": ["common.js"],
    "head": ["head.html"],
    "mesh_body": ["mesh.html"],
    "mesh_script": [
        "raster.js",
        "looks.js",
        "viewer.js",
        "mesh.js",
    ],
    "style": ["style.css"],
}

[
    genrule(
        name = "embedded_" + name,
        srcs = ["page/" + file for file in files],
        outs = ["page/%s.inc" % name],
        cmd = """(echo -n 'R"embedded('; cat $(SRCS); echo ')embedded"') > $@""",
    )
    for name, files in PAGE_PARTS.items()
]

filegroup(
    name = "embedded_page",
    srcs = [":embedded_" + name for name in PAGE_PARTS],
)

unity_library(
    name = "commands",
    srcs = glob(
        [
            "*.cc",
            "commands/*.cc",
            "page/*.cc",
        ],
        exclude = ["main.cc"],
    ) + [":embedded_page"],
    hdrs = glob([
        "*.h",
        "page/*.h",
    ]),
    deps = [
        "//app:operations",
        "//core:fmt",
    ],
)

cc_binary(
    name = "reference",
    srcs = glob(["reference/*"]),
    deps = [":commands"],
)

cc_binary(
    name = "meshgauge",
    srcs = ["main.cc"],
    linkopts = NO_RPATH + select({
        # Otherwise each start relocates 50 MB of UBSan's tables, which takes longer than most tests.
        "//tools:sanitized": ["-no-pie"],
        "//conditions:default": [],
    }),
    visibility = ["//visibility:public"],
    deps = [":commands"],
)
