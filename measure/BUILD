genrule(
    name = "section_headers",
    srcs = glob(["sections/*.h"]),
    outs = ["section_headers.inc"],
    cmd = """printf '#include "%s"\\n' $(SRCS) > $@""",
)

cc_library(
    name = "measure",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    implementation_deps = [
        "//core:fmt",
    ],
    textual_hdrs = [":section_headers"],
    visibility = [
        "//distance:__pkg__",
        "//picture:__pkg__",
        "//points:__pkg__",
        "//report:__pkg__",
        "//tables:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//solid",
    ],
)
