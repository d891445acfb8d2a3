"""Compiler options that several packages share."""

# For the CPU's kernels: interleaves independent chains of square roots and divisions, which are too long for the
# processor to overlap by itself. With sanitizers it only slows the build.
SCHEDULE = select({
    "//tools:sanitized": [],
    "//conditions:default": [
        "-fschedule-insns",
        "-fsched-pressure",
    ],
})

# For what is released. Otherwise conda's g++ writes its own folder into the file, and every start searches there.
NO_RPATH = ["-specs=builtin.specs"]
