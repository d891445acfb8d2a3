exports_files([
    "dev",
    "environment.yml",
    "pyproject.toml",
])

alias(
    name = "meshgauge",
    actual = "//cli:meshgauge",
)
