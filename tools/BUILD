load(":cuda.bzl", "architectures_flag")

# ./dev sets this to the GPU that is present: --//tools:cuda_architectures=90
architectures_flag(
    name = "cuda_architectures",
    build_setting_default = ["90"],
    visibility = ["//visibility:public"],
)

config_setting(
    name = "without_cuda",
    flag_values = {":cuda_architectures": "none"},
    visibility = ["//visibility:public"],
)

config_setting(
    name = "sanitized",
    define_values = {"sanitized": "1"},
    visibility = ["//visibility:public"],
)

exports_files(["environments.sh"])
