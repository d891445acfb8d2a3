workspace(name = "meshgauge")

load("//tools:environment.bzl", "environment_repository", "occt_repository")

# Every library comes from environment.yml: Bazel downloads nothing.
environment_repository(name = "env")

# From cli/cad/environment.yml, and only for meshgauge-cad.
occt_repository(name = "occt")

# Bazel's built-in rules load these three. The stand-ins forward to the native rules.
[
    local_repository(
        name = name,
        path = "tools/stand_ins/" + name,
    )
    for name in [
        "bazel_skylib",
        "rules_cc",
        "rules_python",
    ]
]
