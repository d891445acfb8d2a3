load("@meshgauge//tools:folder_link.bzl", "folder_name")

# OpenCASCADE is packaged only as shared libraries, so its users share its C++ runtime too.
cc_library(
    name = "occt",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    linkopts = [
        "-L%{prefix}/lib",
        "-Wl,-rpath-link,%{prefix}/lib",
        "-Wl,--allow-shlib-undefined",
        "-pthread",
        "-lTKDESTEP",
        "-lTKDEIGES",
        "-lTKDE",
        "-lTKXCAF",
        "-lTKLCAF",
        "-lTKCDF",
        "-lTKXSBase",
        "-lTKMesh",
        "-lTKShHealing",
        "-lTKPrim",
        "-lTKBO",
        "-lTKTopAlgo",
        "-lTKBRep",
        "-lTKGeomBase",
        "-lTKG3d",
        "-lTKG2d",
        "-lTKMath",
        "-lTKernel",
        "-lstdc++",
        "-lgcc_s",
    ],
    visibility = ["//visibility:public"],
)

folder_name(
    name = "libraries",
    path = "%{prefix}/lib",
    visibility = ["//visibility:public"],
)
