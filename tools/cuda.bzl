"""Compiles CUDA sources with nvcc into an ordinary C++ library."""

load("@env//:prefix.bzl", "PREFIX")

_ArchitecturesInfo = provider("The GPUs to compile for.", fields = ["values"])

architectures_flag = rule(
    implementation = lambda ctx: _ArchitecturesInfo(values = ctx.build_setting_value),
    build_setting = config.string_list(flag = True),
)

_NVCC_FLAGS = [
    "-std=c++20",
    "-O3",
    "-DNDEBUG",
    # The CPU rounds after every operation; so must the GPU.
    "--fmad=false",
    "--Werror=all-warnings",
    "--Werror=cross-execution-space-call",
    "--compiler-options=-fPIC",
]

def _code_flags(architectures):
    flags = ["-gencode=arch=compute_{0},code=sm_{0}".format(each) for each in architectures]

    # PTX for the newest one lets later GPUs run the kernels too.
    return flags + ["-gencode=arch=compute_{0},code=compute_{0}".format(architectures[-1])]

# Bazel must be given every header that a source could include. This tells it afterwards which ones it didn't, so
# that an edit compiles only the kernels that it touches.
_COMPILE = """
set -eu
headers=$1 unused=$2
shift 2
nvcc "$@" -MD -MF "$unused.d"
grep -oE '[^ ]+' "$unused.d" | sed 's|^\\./||' | { grep -vxFf - "$headers" || true; } > "$unused"
echo "$headers" >> "$unused"
rm "$unused.d"
"""

def _compile(ctx, source, context):
    output = ctx.actions.declare_file("_objs/{}/{}.pic.o".format(ctx.label.name, source.basename))
    unused = ctx.actions.declare_file(source.basename + ".unused", sibling = output)
    headers = [header for header in context.headers.to_list() if not header.owner.workspace_name]
    listing = ctx.actions.declare_file(source.basename + ".headers", sibling = output)
    ctx.actions.write(listing, "".join([header.path + "\n" for header in headers]))
    arguments = ctx.actions.args()
    arguments.add_all([listing, unused])
    arguments.add("-ccbin", PREFIX + "/bin/x86_64-conda-linux-gnu-c++")
    arguments.add_all(_NVCC_FLAGS + _code_flags(ctx.attr._architectures[_ArchitecturesInfo].values))
    arguments.add_all(
        [flag for flag in ctx.fragments.cpp.copts if not flag.startswith("-W")],
        format_each = "--compiler-options=%s",
    )
    arguments.add_all(context.defines, format_each = "-D%s")
    arguments.add_all(["-I.", "-I" + ctx.bin_dir.path, "-c", source, "-o", output])
    ctx.actions.run(
        executable = "/bin/sh",
        arguments = ["-c", _COMPILE, "compile", arguments],
        env = {"PATH": PREFIX + "/bin:/usr/bin:/bin"},
        inputs = depset([source, listing] + ctx.files.hdrs, transitive = [context.headers]),
        outputs = [output, unused],
        unused_inputs_list = unused,
        mnemonic = "CudaCompile",
        progress_message = "Compiling {} for the GPU".format(source.short_path),
    )
    return output

def _cuda_objects(ctx):
    context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    return DefaultInfo(files = depset([_compile(ctx, source, context) for source in ctx.files.srcs]))

cuda_objects = rule(
    implementation = _cuda_objects,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = [".h", ".cuh"]),
        "srcs": attr.label_list(allow_files = [".cu"]),
        "_architectures": attr.label(default = "//tools:cuda_architectures"),
    },
    fragments = ["cpp"],
)

def cuda_library(name, srcs, deps, hdrs = [], **attributes):
    """A cc_library whose sources are CUDA.

    Args:
      name: The library's name.
      srcs: The .cu files.
      deps: The libraries that they include and link.
      hdrs: Headers that only these sources include.
      **attributes: Passed on to cc_library.
    """
    cuda_objects(name = name + "_objects", srcs = srcs, hdrs = hdrs, deps = deps)
    native.cc_library(name = name, srcs = [name + "_objects"], deps = deps, linkstatic = True, **attributes)
