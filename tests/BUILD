load("//tools:copts.bzl", "NO_RPATH")
load("//tools:unity.bzl", "unity_library")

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

unity_library(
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

# It needs OpenCASCADE's environment, so only ./dev builds it, by name.
cc_binary(
    name = "cad_oracle",
    srcs = ["peers/cad_oracle.cc"],
    linkopts = NO_RPATH + ["-Wl,-rpath,$$ORIGIN/../cli/cad/lib"],
    tags = ["manual"],
    deps = ["@occt"],
)

# Each folder, and what it tests.
CC_TESTS = {
    "algorithms": [],
    "gpu": [
        ":library",
        "//gpu",
        "//gpu:probes",
    ],
    "library": [
        "//gpu:runtime",
        "//integrations/c",
    ],
    "reading": ["//tests/fuzz:target"],
    "unit": [
        "//app:batch",
        "//gpu:runtime",
    ],
}

[
    unity_library(
        name = name,
        testonly = True,
        srcs = glob([name + "/*"]),
        sources_per_unit = 12,
        deps = [":support"] + deps,
        alwayslink = True,
    )
    for name, deps in CC_TESTS.items()
]

[
    cc_test(
        name = name + "_test",
        data = [":cases"],
        # With sanitizers it takes minutes, and is the last to run.
        shard_count = 4 if name == "algorithms" else 1,
        deps = [name],
    )
    for name in CC_TESTS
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
            "cli/images.py",
            "cli/robots.py",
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
            "//tools/bench:make_torus",
        ] + glob(["releases/*/**"]),
        tags = ["commands"],
    )
    for script in glob(["cli/test_*.py"])
]

test_suite(
    name = "command_tests",
    tags = ["commands"],
)

# What runs without GPU code, for AddressSanitizer.
test_suite(
    name = "without_cuda",
    tests = [
        ":algorithms_test",
        ":command_tests",
        ":library_test",
        ":reading_test",
        ":unit_test",
    ],
)

# What tries the thread pool, the scheduler and the fibres hardest, for ThreadSanitizer.
test_suite(
    name = "threaded",
    tests = [
        ":archives_cli_test",
        ":batch_cli_test",
        ":library_test",
        ":outputs_cli_test",
        ":resume_cli_test",
        ":search_cli_test",
        ":stats_cli_test",
        ":streams_cli_test",
        ":unit_test",
    ],
)
