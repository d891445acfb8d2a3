exports_files(["bracket.obj"])

# A regression test of geometry, which is also the project's golden test.
sh_test(
    name = "geometry_test",
    srcs = ["check_geometry.sh"],
    data = [
        "golden.jsonl",
        "//cli:meshgauge",
        "//data",
    ],
    env = {"MESHGAUGE": "$(rootpath //cli:meshgauge)"},
)

cc_binary(
    name = "device_buffers",
    srcs = ["device_buffers.cc"],
    deps = [
        "//integrations/c",
        "@env//:cuda",
    ],
)
