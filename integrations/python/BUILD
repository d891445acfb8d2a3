load("//tools:copts.bzl", "NO_RPATH")

PACKAGE = glob([
    "meshgauge/*.py",
    "meshgauge/*.pyi",
    "meshgauge/*.typed",
])

cc_binary(
    name = "site/meshgauge/_native.abi3.so",
    srcs = glob([
        "native/*.c",
        "native/*.cc",
        "native/*.h",
    ]),
    additional_linker_inputs = ["native/exports.lds"],
    # Its C++ and CUDA runtimes stay apart from PyTorch's, and outlive the interpreter.
    linkopts = NO_RPATH + ["-Wl,--version-script=$(location native/exports.lds),-z,nodelete"],
    linkshared = True,
    deps = [
        "//app:operations",
        "//core",
        "//core:fmt",
        "//gpu",
        "@env//:dlpack",
        "@env//:python",
    ],
)

genrule(
    name = "sources",
    srcs = PACKAGE,
    outs = ["site/" + name for name in PACKAGE],
    cmd = "cp $(SRCS) $(RULEDIR)/site/meshgauge/",
)

# With bazel-bin/integrations/python/site on PYTHONPATH, it can be imported.
filegroup(
    name = "site",
    srcs = [
        ":site/meshgauge/_native.abi3.so",
        ":sources",
    ],
)
