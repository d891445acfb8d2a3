"""Exposes the libraries of the environment that ./dev created."""

_CUDA = "targets/x86_64-linux"

# Each library gets an include folder of its own, so a target sees only those it names.
_LINKS = {
    "bzip2/bzlib.h": "include/bzlib.h",
    "cli11/CLI": "include/CLI",
    "cuda/include": _CUDA + "/include",
    "dlpack/dlpack": "include/dlpack",
    "draco/draco": "include/draco",
    "expat/expat.h": "include/expat.h",
    "expat/expat_external.h": "include/expat_external.h",
    "fast_float/fast_float": "include/fast_float",
    "fmt/fmt": "include/fmt",
    "gtest/gmock": "include/gmock",
    "gtest/gtest": "include/gtest",
    "isal/isa-l": "include/isa-l",
    "jpeg/turbojpeg.h": "include/turbojpeg.h",
    "json/nlohmann": "include/nlohmann",
    "lib/libarchive.a": "lib/libarchive.a",
    "lib/libbz2.a": "lib/libbz2.a",
    "lib/libcudart_static.a": _CUDA + "/lib/libcudart_static.a",
    "lib/libdraco.a": "lib/libdraco.a",
    "lib/libexpat.a": "lib/libexpat.a",
    "lib/libisal.a": "lib/libisal.a",
    "lib/liblzma.a": "lib/liblzma.a",
    "lib/libpng16.a": "lib/libpng16.a",
    "lib/libturbojpeg.a": "lib/libturbojpeg.a",
    "lib/libz.a": "lib/libz.a",
    "lib/libzstd.a": "lib/libzstd.a",
    "libarchive/archive.h": "include/archive.h",
    "libarchive/archive_entry.h": "include/archive_entry.h",
    "lzma/lzma": "include/lzma",
    "lzma/lzma.h": "include/lzma.h",
    "png/png.h": "include/png.h",
    "png/pngconf.h": "include/pngconf.h",
    "png/pnglibconf.h": "include/pnglibconf.h",
    "python": "include/python3.12",
    "tinyobjloader/tiny_obj_loader.h": "include/tiny_obj_loader.h",
    "utfcpp/utf8": "include/utf8",
    "utfcpp/utf8.h": "include/utf8.h",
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

def _occt_repository(ctx):
    prefix = ctx.getenv("MESHGAUGE_OCCT")
    if not prefix:
        fail("OpenCASCADE is not active: build meshgauge-cad with ./dev build")
    ctx.symlink(prefix + "/include/opencascade", "include")
    ctx.template("BUILD", Label("//tools:occt.BUILD"), {"%{prefix}": prefix})

occt_repository = repository_rule(implementation = _occt_repository)
