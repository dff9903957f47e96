"""A BERT's weights under Hugging Face's names, from either kind of file, and an adapter added onto them."""

from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load, load_file

from intentry.core.arrays import Floats


def read_weights(path: Path) -> dict[str, Floats]:
    if path.suffix == ".safetensors":
        return {name: array.astype(np.float32, copy=False) for name, array in load_file(path).items()}
    graph = onnx.load(path).graph
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The export turned each matrix over and left it nameless, but named its node: /encoder/layer.0/output/dense/MatMul.
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            weights[".".join([*node.name.split("/")[1:-1], "weight"])] = weights.pop(node.input[1]).T
    return weights


def adapted(weights: dict[str, Floats], adapter: bytes) -> dict[str, Floats]:
    """For a matrix `NAME.weight`, the adapter may hold `NAME.up` and `NAME.down`, whose product is added to it."""
    # In doubles, these sums of products of halves are as good as exact, so every machine arrives at the same weights.
    factors = {name: factor.astype(np.float64) for name, factor in load(adapter).items()}
    names = [name.removesuffix(".up") for name in factors if name.endswith(".up")]
    changes = {f"{name}.weight": factors[f"{name}.up"] @ factors[f"{name}.down"] for name in names}
    return weights | {name: (weights[name] + change).astype(np.float32) for name, change in changes.items()}
