"""Unity builds: the sources of a folder are compiled as one translation unit.

Most of a small source's time goes into the headers and templates that it shares with its neighbours, so this halves
a build. In return, the names in the anonymous namespaces of one folder must differ.
"""

def _unit(ctx):
    # g++ takes each source for a header, and in a large unit it misreads fmt's buffers.
    lines = ['#pragma GCC diagnostic ignored "-W{}"'.format(name) for name in ["subobject-linkage", "array-bounds"]]
    lines += ['#include "{}"'.format(source.path) for source in ctx.files.srcs]
    output = ctx.actions.declare_file(ctx.label.name + ".cc")
    ctx.actions.write(output, "\n".join(lines) + "\n")
    return DefaultInfo(files = depset([output]))

unit = rule(
    implementation = _unit,
    attrs = {"srcs": attr.label_list(allow_files = [".cc"])},
)

def unity_library(name, srcs, sources_per_unit = 24, **attributes):
    """A cc_library that is compiled folder by folder.

    Args:
      name: The library's name.
      srcs: Its sources. Whatever doesn't end in .cc is passed on as it is.
      sources_per_unit: A larger folder is cut into several units.
      **attributes: Passed on to cc_library.
    """
    joined = [source for source in srcs if source.endswith(".cc")]
    by_folder = {}
    for source in joined:
        by_folder.setdefault(source.rpartition("/")[0], []).append(source)
    units = []
    for folder, sources in by_folder.items():
        for first in range(0, len(sources), sources_per_unit):
            units.append("{}_units/{}_{}".format(name, folder.replace("/", "_") or "top", first // sources_per_unit))
            unit(name = units[-1], srcs = sources[first:first + sources_per_unit])
    native.cc_library(
        name = name,
        srcs = units + [source for source in srcs if source not in joined],
        textual_hdrs = joined,
        **attributes
    )
