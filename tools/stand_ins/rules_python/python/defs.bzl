"""Forwards to the native rules, so that Bazel downloads nothing."""

def py_binary(**attributes):
    native.py_binary(**attributes)

def py_test(**attributes):
    native.py_test(**attributes)
