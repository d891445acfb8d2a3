load("//tools:layers.bzl", "layers_above")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = layers_above())

# Each folder, and what it builds on.
ALGORITHMS = {
    "align": [":distance"],
    "collision": [":points"],
    "distance": [":measure"],
    "duplicates": [":align"],
    "measure": [
        ":section_headers",
        ":solid",
    ],
    "points": [":solid"],
    "render": [
        ":points",
        ":tables",
    ],
    "repair": [":simplify"],
    "simplify": [":distance"],
    "solid": ["//mesh:surface"],
    "tables": [":measure"],
}

[
    unity_library(
        name = name,
        srcs = glob([name + "/**/*.cc"]),
        hdrs = glob([name + "/**/*.h"]),
        implementation_deps = ["//core:fmt"],
        deps = deps,
    )
    for name, deps in ALGORITHMS.items()
]

cc_library(
    name = "algorithms",
    deps = [":" + name for name in ALGORITHMS],
)

genrule(
    name = "list_of_sections",
    srcs = glob(["measure/sections/*.h"]),
    outs = ["measure/section_headers.inc"],
    cmd = """printf '#include "%s"\\n' $(SRCS) > $@""",
)

cc_library(
    name = "section_headers",
    textual_hdrs = [":list_of_sections"],
    visibility = ["//visibility:private"],
)
