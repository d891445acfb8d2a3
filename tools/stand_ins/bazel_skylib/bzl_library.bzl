"""Stands in for Skylib, so that Bazel downloads nothing."""

def bzl_library(name, srcs = [], **_attributes):
    native.filegroup(name = name, srcs = srcs)
