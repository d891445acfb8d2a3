"""torch_dataset.py FOLDER: feeds PyTorch fresh signed distances from the meshes that have a clear inside."""

import sys

import meshgauge
import torch


class SignedDistances(torch.utils.data.Dataset):  # type: ignore[misc]
    def __init__(self, folder: str) -> None:
        reports = meshgauge.stats(folder, only="solid", where=["solid.volume>0", "solid.doubt<=0.05"])
        self.paths = [report["file"]["path"] for report in reports if "error" not in report]

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor]:
        # The loader's workers already take the cores, and a forked one can't have the GPU.
        mesh = meshgauge.load(self.paths[index], device="cpu", threads=1)
        seed = int(torch.randint(2**62, ()))
        arrays = mesh.sample(4096, space="near", fields=["sdf"], normalize="box", seed=seed, dtype="float32")
        return torch.from_numpy(arrays["points"]), torch.from_numpy(arrays["sdf"])


if __name__ == "__main__":
    for points, distances in torch.utils.data.DataLoader(
        SignedDistances(sys.argv[1]), batch_size=8, num_workers=2
    ):
        print(f"points {list(points.shape)}, distances {list(distances.shape)}")
