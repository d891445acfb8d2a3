package(default_visibility = ["//tests:__subpackages__"])

genrule(
    name = "embedded_page",
    srcs = ["page/page.html"],
    outs = ["page/page.inc"],
    cmd = """(echo -n 'R"embedded('; cat $<; echo ')embedded"') > $@""",
)

cc_library(
    name = "commands",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["main.cc"],
    ) + [":embedded_page"],
    hdrs = glob(["**/*.h"]),
    implementation_deps = ["@env//:cli11"],
    deps = [
        "//api:engine",
        "//io:write",
    ],
)

cc_binary(
    name = "meshgauge",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [":commands"],
)
