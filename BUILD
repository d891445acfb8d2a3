exports_files([
    "dev",
    "environment.yml",
])

alias(
    name = "meshgauge",
    actual = "//cli:meshgauge",
)
