"""Exposes the libraries of the environment that ./dev created."""

_CUDA = "targets/x86_64-linux"

# Each library gets an include folder of its own, so a target sees only those it names.
_LINKS = {
    "cli11/CLI": "include/CLI",
    "cuda/include": _CUDA + "/include",
    "draco/draco": "include/draco",
    "fast_float/fast_float": "include/fast_float",
    "fmt/fmt": "include/fmt",
    "gtest/gmock": "include/gmock",
    "gtest/gtest": "include/gtest",
    "json/nlohmann": "include/nlohmann",
    "lib/libcudart_static.a": _CUDA + "/lib/libcudart_static.a",
    "lib/libdraco.a": "lib/libdraco.a",
    "lib/libz.a": "lib/libz.a",
    "lib/libzstd.a": "lib/libzstd.a",
    "tinyobjloader/tiny_obj_loader.h": "include/tiny_obj_loader.h",
    "utfcpp/utf8": "include/utf8",
    "utfcpp/utf8.h": "include/utf8.h",
    "zlib/zconf.h": "include/zconf.h",
    "zlib/zlib.h": "include/zlib.h",
    "zstd/zstd.h": "include/zstd.h",
    "zstd/zstd_errors.h": "include/zstd_errors.h",
}

def _environment_repository(ctx):
    prefix = ctx.getenv("MESHGAUGE_TOOLCHAIN")
    if not prefix:
        fail("No toolchain is active: run Bazel as ./dev bazel ...")
    for link, target in _LINKS.items():
        ctx.symlink(prefix + "/" + target, link)
    ctx.template("BUILD", Label("//tools:environment.BUILD"), {"%{prefix}": prefix})
    ctx.file("prefix.bzl", "PREFIX = \"%s\"\n" % prefix)

environment_repository = repository_rule(implementation = _environment_repository)
