package(default_visibility = ["//tests:__subpackages__"])

filegroup(
    name = "cases",
    srcs = glob([
        "cases/*",
        "data/*",
        "reported/*",
        "solids/*",
    ]),
)

cc_library(
    name = "support",
    testonly = True,
    srcs = glob(["support/*.cc"]),
    hdrs = glob(["support/*.h"]),
    deps = [
        "//algorithms:repair",
        "//app:cpu_backend",
        "//core",
        "//core:fmt",
        "//io",
        "//report",
        "//tools/bench:torus",
        "@env//:gtest",
    ],
)

cc_binary(
    name = "failing_disk.so",
    testonly = True,
    srcs = ["cli/failing_disk.cc"],
    copts = ["-fno-sanitize=all"],
    linkopts = ["-fno-sanitize=all"],
    linkshared = True,
)

[
    cc_test(
        name = name + "_test",
        srcs = glob([name + "/*"]) + (glob(["library/*"]) if name == "gpu" else []),
        data = [":cases"],
        # With sanitizers it takes minutes, and is the last to run.
        shard_count = 4 if name == "algorithms" else 1,
        deps = [":support"] + deps,
    )
    for name, deps in {
        "algorithms": [],
        "gpu": [
            "//integrations/c",
            "//gpu",
            "//gpu:probes",
        ],
        "reading": ["//tests/fuzz:target"],
        "unit": [
            "//app:batch",
            "//gpu",
        ],
    }.items()
]

[
    sh_test(
        name = script[len("cli/test_"):-len(".py")] + "_cli_test",
        srcs = ["cli/pytest.sh"],
        args = ["tests/" + script],
        data = [
            script,
            "cli/arrays.py",
            "cli/conftest.py",
            "cli/converting.py",
            "cli/disk.py",
            "cli/scene_writers.py",
            "cli/shapes.py",
            "cli/writers.py",
            ":cases",
            ":failing_disk.so",
            "//:README.md",
            "//:dev",
            "//:environment.yml",
            "//:pyproject.toml",
            "//cli:meshgauge",
            "//cli:reference",
            "//data",
            "//docs",
            "//examples:bracket.obj",
            "//tools:environments.sh",
        ] + glob(["releases/*/**"]),
    )
    for script in glob(["cli/test_*.py"])
]
