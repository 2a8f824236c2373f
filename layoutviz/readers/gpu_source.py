"""What clang must be told to compile OpenCL C, CUDA and HIP for a target, with no SDK."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path

from layoutviz.targets.model import Target

GPU_LANGUAGES = {".cl": "cl", ".cu": "cuda", ".hip": "hip"}
_FOLDER = files("layoutviz_data") / "gpu_headers"
# Our prelude stands in for these.
_HEADERS = (
    "cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h", "device_functions.h",
    "vector_types.h", "hip/hip_runtime.h", "hip/hip_runtime_api.h",
)  # fmt: skip
_NVIDIA = ("--cuda-gpu-arch=sm_80", "-Xclang", "-target-feature", "-Xclang", "+ptx70")  # the newest in clang 14


def gpu_options(language: str, target: Target | None, folder: Path) -> list[str]:
    """They end with the language. `folder` is an empty one, for headers."""
    triple, cpu = (target.triple, target.cpu) if target and target.gpu else ("spir64", "")
    is_amd = triple.startswith("amdgcn")
    if language == "cl":
        options = [f"--target={triple}", *[f"-mcpu={cpu}"] * bool(cpu and triple.startswith(("amdgcn", "r600")))]
        options += ["-include", str(_FOLDER / "r600.h")] * triple.startswith("r600")
        return [*options, *["-nogpulib"] * is_amd, "-Xclang", "-finclude-default-header", "-x", "cl"]
    for name in _HEADERS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    lanes = target.gpu.lanes if is_amd and target and target.gpu else 32
    options = ["--cuda-device-only", "-nogpuinc", "-nogpulib", "-fdeclspec", "-std=c++17", f"-DLAYOUTVIZ_LANES={lanes}"]
    options += ["-mllvm", "-disable-vector-combine"]  # it would cut the load of a float4 into its used members
    options += ["-fno-discard-value-names"]  # debug info loses the names of HIP's pointer arguments
    # Without the last, clang drops most debug info from optimised device code.
    options += [
        "-isystem",
        str(folder),
        "-include",
        str(_FOLDER / "prelude.h"),
        *["--cuda-noopt-device-debug"] * (not is_amd),
    ]
    if is_amd:  # one prelude serves both dialects, so the target decides between them
        return [*options, f"--offload-arch={cpu or 'gfx90a'}", "-x", "hip"]
    return [*options, *_NVIDIA, f"--cuda-path={folder}", "-x", "cuda"]
