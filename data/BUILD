filegroup(
    name = "data",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
    visibility = ["//:__subpackages__"],
)
