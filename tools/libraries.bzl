"""Links libmeshgauge.a and libmeshgauge.so, which keep their C++ and CUDA runtimes to themselves."""

load("@env//:prefix.bzl", "PREFIX")
load(":copts.bzl", "NO_RPATH")

# Everything behind the C interface becomes one object in which only that interface is global. So a program can
# have its own CUDA runtime, an older libstdc++, or another tinyobjloader, and nothing clashes.
_SCRIPT = """
set -eu
static=$1 shared=$2 typed=$3 interface=$4
shift 4
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
tool=x86_64-conda-linux-gnu
# -d gives the common symbols of ISA-L a place, without which they could not be made local.
$tool-ld -r -d --force-group-allocation -o "$work/meshgauge.o" --whole-archive "$interface" --no-whole-archive \\
  --start-group "$@" "$($tool-g++ -print-file-name=libstdc++.a)" --end-group
$tool-objcopy --wildcard --keep-global-symbol='meshgauge_*' --strip-debug "$work/meshgauge.o"
cp "$typed" "$static"
chmod u+w "$static"
$tool-ar rsD "$static" "$work/meshgauge.o"
echo 'MESHGAUGE_1 { global: meshgauge_*; local: *; };' > "$work/exports"
# nodelete: the CUDA runtime's threads and exit handlers must outlive a dlclose.
$tool-gcc $LINK_OPTIONS -shared -s -o "$shared" "$work/meshgauge.o" -static-libgcc -pthread -ldl -lrt -lm \\
  -Wl,-soname,libmeshgauge.so.1,--version-script="$work/exports",-z,defs,-z,nodelete,--gc-sections
"""

def _archives(target):
    inputs = target[CcInfo].linking_context.linker_inputs.to_list()
    found = [each.pic_static_library or each.static_library for linker_input in inputs for each in linker_input.libraries]
    return [archive for archive in found if archive]

def _release_libraries(ctx):
    outputs = [ctx.actions.declare_file("libmeshgauge.a"), ctx.actions.declare_file("libmeshgauge.so")]

    # The first is the library's own, the C++ interface, and the second is the C interface.
    inputs = _archives(ctx.attr.library)
    ctx.actions.run_shell(
        command = _SCRIPT,
        arguments = [file.path for file in outputs + inputs],
        env = {"LINK_OPTIONS": " ".join(NO_RPATH), "PATH": PREFIX + "/bin:/usr/bin:/bin"},
        inputs = inputs,
        outputs = outputs,
        mnemonic = "LinkLibraries",
    )
    return DefaultInfo(files = depset(outputs))

release_libraries = rule(
    implementation = _release_libraries,
    attrs = {"library": attr.label(providers = [CcInfo])},
)
