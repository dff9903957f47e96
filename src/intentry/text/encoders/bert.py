"""Writes a BERT as an ONNX graph, from token ids to one vector for each token, in floats or in 8-bit integers.

ONNX Runtime's own quantiser scales a whole batch at once, which makes a text's vector depend on its neighbours. Here
each token has its own scale, so it depends on nothing else, and no sample of texts is needed to find the scales.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from intentry.core.arrays import Floats

_INPUTS = ("input_ids", "attention_mask")
_RUNTIME = "com.microsoft"
_RUNTIME_OPERATORS = {"BiasGelu", "FusedMatMul", "MatMulIntegerToFloat"}

_LOWEST_GELU = -0.17
_GELU_ZERO = 16  # GELU is hardly ever negative, so most of the 256 steps go to the positive side
_TINY = np.float32(1e-12)
_SWAP = [0, 2, 1, 3]  # tokens with heads


def bert_graph(
    weights: Mapping[str, Floats], config: Mapping[str, Any], *, int8: bool, outliers: Mapping[int, int] | None = None
) -> bytes:
    """`weights` and `config` have Hugging Face's names. A batch may be padded, if texts of one length are adjacent.

    `outliers` are hidden dimensions so large that they would set each token's scale, and what to divide each by.
    """
    graph = _Graph()
    states = _Bert(graph, weights, config, int8, outliers or {}).states(*_INPUTS)
    return graph.serialised(
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in _INPUTS],
        helper.make_tensor_value_info(states, TensorProto.FLOAT, ["texts", "tokens", config["hidden_size"]]),
    )


def product_graph(columns: NDArray[np.uint8], zero: np.uint8) -> bytes:
    """From "rows" of bytes to their products with `columns`. In both, the byte `zero` stands for 0."""
    graph = _Graph()
    products = graph("Cast", graph("MatMulInteger", "rows", columns, zero, zero), to=TensorProto.FLOAT)
    return graph.serialised(
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, ["rows", columns.shape[0]])],
        helper.make_tensor_value_info(products, TensorProto.FLOAT, ["rows", columns.shape[1]]),
    )


class _Graph:
    """Collects nodes. A value in the graph is known by its name, and anything else given to a node is a constant."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._numbers: Iterator[int] = count()

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self._add(operator, inputs, 1, attributes)[0]

    def split(self, value: str, parts: int, axis: int) -> list[str]:
        return self._add("Split", (value,), parts, {"axis": axis, "num_outputs": parts})

    def stacked(self, times: str, width: int, rows_of: Callable[[str], str]) -> str:
        """The rows that `rows_of` makes from each number below `times`, in one matrix."""
        outer, self._nodes, self._constants = (self._nodes, self._constants), [], []
        number, go_on, so_far = (f"loop_{next(self._numbers)}" for _ in range(3))
        still, more = self("Identity", go_on), self("Concat", so_far, rows_of(number), axis=0)
        value, flag, matrix = helper.make_tensor_value_info, TensorProto.BOOL, (TensorProto.FLOAT, [None, width])
        inputs = [value(number, TensorProto.INT64, []), value(go_on, flag, []), value(so_far, *matrix)]
        outputs = [value(still, flag, []), value(more, *matrix)]
        body = helper.make_graph(self._nodes, number, inputs, outputs, self._constants)
        self._nodes, self._constants = outer
        return self("Loop", times, True, np.zeros((0, width), np.float32), body=body)

    def distinct(self, values: str) -> tuple[str, str]:
        """In the order in which they come, and how often each does."""
        found, _, _, counts = self._add("Unique", (values,), 4, {"sorted": 0})
        return found, counts

    def serialised(self, given: list[ValueInfoProto], result: ValueInfoProto) -> bytes:
        # The versions are stated, since onnx would write its newest, which ONNX Runtime may not know yet.
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        graph = helper.make_graph(self._nodes, "bert", given, [result], self._constants)
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _add(self, operator: str, inputs: tuple[Any, ...], results: int, attributes: dict[str, Any]) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{operator}_{next(self._numbers)}" for _ in range(results)]
        domain = _RUNTIME if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def _constant(self, value: Any) -> str:
        name = f"constant_{next(self._numbers)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


class _Groups(NamedTuple):
    """The runs of texts that have one length."""

    total: str
    starts: str
    ends: str
    shapes: str
    """For each: texts, tokens, the heads of queries, keys and values, and a head's width."""


class _Bert:
    """Between layers, a batch is one matrix with a row for each token, and none for padding.

    So texts of several lengths share each pass over the weights. Attention takes one length at a time, and no mask
    enters a sum: a text's vector is the same to the last bit, whatever is beside it.

    ONNX Runtime's fused attention and skip normalisation measured slower on short texts than these plain operators.
    """

    def __init__(
        self,
        graph: _Graph,
        weights: Mapping[str, Floats],
        config: Mapping[str, Any],
        int8: bool,
        outliers: Mapping[int, int],
    ) -> None:
        self._node, self._weights, self._config, self._int8 = graph, weights, config, int8
        self._width, self._heads = config["hidden_size"], config["num_attention_heads"]
        self._divisors = np.array([outliers.get(dimension, 1) for dimension in range(self._width)], np.float32)
        self._zeros: dict[int, str] = {}

    def states(self, ids: str, mask: str) -> str:
        node, groups = self._node, self._groups(mask)
        is_token = node("Reshape", mask, [-1])
        rows = node("Gather", self._as_rows(self._embedded(ids)), node("Squeeze", node("NonZero", is_token), [0]))
        rows = self._normalised(rows, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            rows = self._feed_forward(self._attention(rows, groups, f"{layer}.attention"), layer)
        return node("Gather", rows, node("Reshape", node("Sub", node("CumSum", is_token, 0), 1), node("Shape", ids)))

    def _groups(self, mask: str) -> _Groups:
        node = self._node
        lengths, texts = node.distinct(node("ReduceSum", mask, [1], keepdims=0))
        lengths = node("Unsqueeze", lengths, [1])
        sizes = node("Mul", node("Unsqueeze", texts, [1]), lengths)
        ends = node("CumSum", sizes, 0)
        shapes = node("Add", node("Mul", lengths, [0, 1, 0, 0]), [-1, 0, 3 * self._heads, self._width // self._heads])
        return _Groups(node("Size", sizes), node("Sub", ends, sizes), ends, shapes)

    def _embedded(self, ids: str) -> str:
        node = self._node
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        if self._int8:  # for size alone: the multilingual vocabulary takes 384 MB in floats
            steps, scales = _quantised(words, np.abs(words).max(axis=1))
            found = node(
                "Mul", node("Cast", node("Gather", steps, ids), to=TensorProto.FLOAT), node("Gather", scales, ids)
            )
        else:
            found = node("Gather", words, ids)
        return node("Add", found, node("Slice", places + kinds[0], [0], node("Shape", ids, start=1)))

    def _attention(self, rows: str, groups: _Groups, name: str) -> str:
        node = self._node
        weight, bias = (
            np.concatenate([self._weights[f"{name}.self.{part}.{kind}"] for part in ("query", "key", "value")])
            for kind in ("weight", "bias")
        )
        projected = node("Add", self._hidden_product(rows, weight), bias)

        def attended(group: str) -> str:
            start, end, shape = (node("Gather", each, group) for each in (groups.starts, groups.ends, groups.shapes))
            heads = node("Transpose", node("Reshape", node("Slice", projected, start, end), shape), perm=_SWAP)
            queries, keys, values = node.split(heads, 3, axis=1)
            scores = node("FusedMatMul", queries, keys, transB=1, alpha=(self._width // self._heads) ** -0.5)
            return self._as_rows(node("Transpose", node("MatMul", node("Softmax", scores), values), perm=_SWAP))

        mixed = node.stacked(groups.total, self._width, attended)
        return self._output(self._product(mixed, self._weights[f"{name}.output.dense.weight"]), rows, name)

    def _feed_forward(self, rows: str, name: str) -> str:
        inner = self._hidden_product(rows, self._weights[f"{name}.intermediate.dense.weight"])
        active = self._node("BiasGelu", inner, self._weights[f"{name}.intermediate.dense.bias"])
        change = self._product(active, self._weights[f"{name}.output.dense.weight"], after_gelu=True)
        return self._output(change, rows, name)

    def _output(self, change: str, rows: str, name: str) -> str:
        biased = self._node("Add", change, self._weights[f"{name}.output.dense.bias"])
        return self._normalised(self._node("Add", biased, rows), f"{name}.output")

    def _hidden_product(self, rows: str, weight: Floats) -> str:
        if self._int8 and (self._divisors != 1).any():
            rows, weight = self._node("Mul", rows, 1 / self._divisors), weight * self._divisors
        return self._product(rows, weight)

    def _product(self, rows: str, weight: Floats, *, after_gelu: bool = False) -> str:
        node = self._node
        if not self._int8:
            return node("MatMul", rows, weight.T)
        zero, reach = (_GELU_ZERO, rows) if after_gelu else (128, node("Abs", rows))
        scales = node("Div", node("ReduceMax", reach, [1], keepdims=0), np.float32(255 - zero))
        if after_gelu:
            scales = node("Max", scales, np.float32(-_LOWEST_GELU / zero))
        if zero not in self._zeros:
            self._zeros[zero] = node("Expand", np.uint8(zero), node("Shape", scales))
        steps = node("QuantizeLinear", rows, scales, self._zeros[zero], axis=0)
        weight_steps, weight_scales = _quantised(weight, _largest_pairs(weight))
        row_scales = node("Unsqueeze", scales, [1])
        return node("MatMulIntegerToFloat", steps, weight_steps.T, row_scales, weight_scales[:, 0], np.uint8(zero))

    def _normalised(self, rows: str, name: str) -> str:
        gain, bias = (self._weights[f"{name}.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        return self._node("LayerNormalization", rows, gain, bias, epsilon=self._config["layer_norm_eps"])

    def _as_rows(self, value: str) -> str:
        return self._node("Reshape", value, [-1, self._width])


def _largest_pairs(weight: Floats) -> Floats:
    """For each row, the most that one or two of its weights add up to, in either direction.

    Without VNNI, x86 adds two products of bytes in 16 bits, and clips what overflows. If no two weights pass 128
    together, nothing does. ONNX Runtime's own remedy, `reduce_range`, has that effect by keeping each within 64.
    """
    ordered = np.sort(weight, axis=1)
    highest, lowest = ordered[:, -2:].clip(min=0).sum(axis=1), ordered[:, :2].clip(max=0).sum(axis=1)
    return np.asarray(np.maximum(highest, -lowest), np.float32)


def _quantised(matrix: Floats, reach: Floats) -> tuple[Any, Floats]:
    """Whole numbers and each row's scale, at which its `reach` is 127."""
    scales = np.maximum(reach[:, None] / np.float32(127), _TINY)
    steps = matrix / scales
    return np.rint(steps, out=steps).astype(np.int8), scales
