package(default_visibility = ["//tests:__subpackages__"])

genrule(
    name = "embedded_page",
    srcs = ["page/page.html"],
    outs = ["page/page.inc"],
    cmd = """(echo -n 'R"embedded('; cat $<; echo ')embedded"') > $@""",
)

cc_library(
    name = "cli11",
    srcs = ["third_party/cli11.cc"],
    deps = ["@env//:cli11"],
)

cc_library(
    name = "commands",
    srcs = glob(
        [
            "*.cc",
            "commands/*.cc",
        ],
        exclude = ["main.cc"],
    ) + [":embedded_page"],
    hdrs = glob(["*.h"]),
    visibility = [
        "//python:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":cli11",
        "//batch",
        "//core:fmt",
        "//repair",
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
    visibility = ["//visibility:public"],
    deps = [":commands"],
)
