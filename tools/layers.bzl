"""The folders at the top, from the lowest layer up. Each may use only the layers below its own."""

_LAYERS = [
    ["core"],
    ["mesh"],
    ["algorithms", "io"],
    ["gpu", "report"],
    ["app"],
    ["cli", "integrations"],
    ["tests", "tools"],
]

def layers_above():
    """The visibility of the calling package.

    Returns:
      All packages in the layers above it.
    """
    folder = native.package_name().split("/")[0]
    [own] = [number for number, layer in enumerate(_LAYERS) if folder in layer]
    return ["//{}:__subpackages__".format(each) for layer in _LAYERS[own + 1:] for each in layer]
