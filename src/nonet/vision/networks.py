"""The reader's networks, run by ONNX Runtime."""

import os
from functools import cache
from pathlib import Path

import onnxruntime

from nonet.arrays import Array

SHIPPED = Path(__file__).parent.parent / "models"


@cache
def session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # in case it was imported before nonet
    options = onnxruntime.SessionOptions()
    # These networks are too small to gain from threads; batches use cores by the picture.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])


def model_path(name: str) -> Path:
    """A network in the folder that NONET_MODELS names stands in for the shipped one."""
    if folder := os.environ.get("NONET_MODELS"):
        if not Path(folder).is_dir():
            raise NotADirectoryError(f"NONET_MODELS names {folder}, which is not a folder")
        if (path := Path(folder, f"{name}.onnx")).exists():
            return path
    return SHIPPED / f"{name}.onnx"


def run(name: str, batch: Array) -> Array:
    output: Array = session(model_path(name)).run(None, {"input": batch})[0]
    return output
