"""From a trained network to the ONNX file that ships."""

import logging
import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from nonet.arrays import Array
from nonet.files import replacing

# These layers do nearly all the work, and run in int8. The first, with three inputs, gains nothing.
TRUNK = re.compile(r"/shapes/shapes\.[1-9]")


class _Feeder(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, inputs: Sequence[Array]) -> None:
        self.inputs = iter(inputs)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"input": batch} for batch in self.inputs), None)


def export(
    network: nn.Module,
    batches: Sequence[Array],
    path: Path,
    notes: dict[str, str],
    shape: tuple[int, ...],
) -> None:
    """Typical `batches` set the int8 ranges. `shape` leads the input's; -1 is any length."""
    each = batches[0].shape[len(shape) :]
    inputs = [np.resize(batch, (*shape, *each)) if shape[0] > 0 else batch for batch in batches]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        draft = Path(folder, "draft.onnx")
        torch.onnx.export(
            network,
            (torch.from_numpy(inputs[0]),),
            draft,
            input_names=["input"],
            dynamic_axes={"input": {0: "batch"}} if shape[0] < 0 else None,
            opset_version=17,
            dynamo=False,
        )
        if any(TRUNK.match(node.name) for node in onnx.load(draft).graph.node):
            _quantise(draft, inputs)
        model = onnx.load(draft)
    onnx.helper.set_model_props(model, notes)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_bytes(model.SerializeToString())


def _quantise(path: Path, inputs: Sequence[Array]) -> None:
    logging.disable(logging.WARNING)  # the quantiser gives advice through the root logger
    try:
        quantization.quant_pre_process(path, path, skip_symbolic_shape=True)
        quantization.quantize_static(
            path,
            path,
            _Feeder(inputs),
            nodes_to_quantize=[n.name for n in onnx.load(path).graph.node if TRUNK.match(n.name)],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on processors without VNNI
            extra_options={"CalibMovingAverage": True},  # so that one outlier sets no range
        )
    finally:
        logging.disable(logging.NOTSET)
