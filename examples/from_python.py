"""from_python.py LIBRARY [FILE]: uses the C interface through ctypes, on a file or else on a PyTorch tensor in place."""

import ctypes
import json
import sys
from typing import Any

TYPES = {"float32": 1, "float64": 2, "int32": 3, "int64": 4}


class Array(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("rows", ctypes.c_size_t),
        ("stride", ctypes.c_size_t),
        ("type", ctypes.c_int32),
    ]


class Mesh(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("positions", Array),
        ("triangles", Array),
        ("on_gpu", ctypes.c_int32),
        ("device", ctypes.c_int32),
        ("stream", ctypes.c_void_p),
        ("threads", ctypes.c_uint32),
        ("skip_validation", ctypes.c_int32),
    ]


def call(library: ctypes.CDLL, name: str, *arguments: object) -> dict[str, Any]:
    result = ctypes.c_void_p()
    status = getattr(library, f"meshgauge_{name}")(*arguments, ctypes.byref(result))
    library.meshgauge_result_json.restype = ctypes.c_char_p
    record: dict[str, Any] = json.loads(library.meshgauge_result_json(result))
    library.meshgauge_result_free(result)
    if status != 0:
        raise ValueError(record["error"]["message"])
    return record


def measure_tensors(library: ctypes.CDLL) -> dict[str, Any]:
    import torch

    def array(tensor: torch.Tensor) -> Array:
        kind = TYPES[str(tensor.dtype).removeprefix("torch.")]
        return Array(tensor.data_ptr(), len(tensor), tensor.stride(0) * tensor.element_size(), kind)

    with torch.cuda.stream(torch.cuda.Stream()):
        positions = torch.tensor([[0.0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]], device="cuda") * 2
        triangles = torch.tensor([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], device="cuda")
        areas = torch.empty(4, device="cuda")
        mesh = Mesh(
            ctypes.sizeof(Mesh),
            array(positions),
            array(triangles),
            1,
            positions.device.index,
            torch.cuda.current_stream().cuda_stream,
        )
        call(library, "triangle_areas", ctypes.byref(mesh), ctypes.byref(array(areas)))
        print("areas", areas.tolist())
        return call(library, "measure", ctypes.byref(mesh), None)


if __name__ == "__main__":
    loaded = ctypes.CDLL(sys.argv[1])
    report = (
        call(loaded, "measure_file", sys.argv[2].encode(), None)
        if len(sys.argv) > 2
        else measure_tensors(loaded)
    )
    print(f"area {report['area']['total']:g}, volume {report['volume']['signed']:g}")
