filegroup(
    name = "docs",
    srcs = glob(["*.md"]),
    visibility = ["//:__subpackages__"],
)
