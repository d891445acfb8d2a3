exports_files([
    "README.md",
    "dev",
    "environment.yml",
    "pyproject.toml",
])

alias(
    name = "meshgauge",
    actual = "//cli:meshgauge",
)
