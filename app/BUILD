load("//tools:copts.bzl", "SCHEDULE")
load("//tools:layers.bzl", "layers_above")
load("//tools:unity.bzl", "unity_library")

package(default_visibility = layers_above())

# Apart from the rest, so that it can be built with sanitizers and without CUDA.
CPU_BACKEND = [
    "backends/backend.cc",
    "backends/cpu_backend.cc",
    "backends/links.cc",
]

CPU_BACKEND_HEADERS = [
    "backends/backend.h",
    "backends/device_multi_mesh.h",
    "backends/executor_backend.h",
    "backends/links.h",
    "backends/load.h",
    "backends/resident_surface.h",
    "backends/task_list.h",
]

genrule(
    name = "list_of_tasks",
    srcs = glob(["backends/tasks/*_impl.h"]),
    outs = ["backends/task_headers.inc"],
    cmd = """printf '#include "%s"\\n' $(SRCS) > $@""",
)

cc_library(
    name = "cpu_backend",
    srcs = CPU_BACKEND + glob(["backends/tasks/*.cc"]),
    hdrs = CPU_BACKEND_HEADERS + glob(["backends/tasks/*.h"]) + [":list_of_tasks"],
    copts = SCHEDULE,
    implementation_deps = ["//core:fmt"],
    deps = [
        "//algorithms",
        "//gpu:multi_mesh",
        "//io",
    ],
)

cc_library(
    name = "cuda_gpus",
    srcs = glob(["backends/gpu_*"]),
    visibility = ["//visibility:private"],
    deps = [
        ":cpu_backend",
        "//core:fmt",
        "//gpu",
    ],
)

cc_library(
    name = "no_gpus",
    srcs = ["backends/no_gpus.cc"],
    visibility = ["//visibility:private"],
    deps = [":cpu_backend"],
)

NOT_THE_ENGINE = CPU_BACKEND + CPU_BACKEND_HEADERS + [
    "backends/gpu_*",
    "backends/no_gpus.cc",
]

unity_library(
    name = "backends",
    srcs = glob(
        ["backends/*.cc"],
        exclude = NOT_THE_ENGINE,
    ),
    hdrs = glob(
        ["backends/*.h"],
        exclude = NOT_THE_ENGINE,
    ),
    implementation_deps = ["//core:fmt"] + select({
        "//tools:without_cuda": [":no_gpus"],
        "//conditions:default": [":cuda_gpus"],
    }),
    deps = [":cpu_backend"],
)

unity_library(
    name = "batch",
    srcs = glob(["batch/*.cc"]),
    hdrs = glob(["batch/*.h"]),
    implementation_deps = ["//core:fmt"],
    deps = [
        ":backends",
        "//report",
    ],
)

unity_library(
    name = "options",
    srcs = glob(["options/**/*.cc"]),
    hdrs = glob(["options/*.h"]),
    implementation_deps = ["//core:fmt"],
    deps = [
        ":batch",
        "@env//:cli11",
    ],
)

unity_library(
    name = "operations",
    srcs = glob(["operations/*.cc"]),
    hdrs = glob(["operations/*.h"]),
    implementation_deps = ["//core:fmt"],
    deps = [":options"],
)
