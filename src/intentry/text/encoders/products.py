"""Exact dot products of vectors of bytes. For a few queries, NumPy's floats take six times as long."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Floats
from intentry.text.encoders.networks import onnx_session

_BLOCK_CELLS = 4_000_000
# Without VNNI, x86 clips sums of products of signed bytes, but not those of unsigned ones.
_ZERO = np.uint8(128)


class ByteProducts:
    def __init__(self, vectors: NDArray[np.int8]) -> None:
        from intentry.text.encoders.bert import product_graph

        self._vectors = vectors
        self._session = onnx_session(product_graph(_unsigned(vectors).T, _ZERO))

    def blocks(self, queries: NDArray[np.int8]) -> Iterator[tuple[slice, Floats]]:
        """The products of a few queries at a time with every vector, with the rows of `queries` that they are for."""
        height = max(16, _BLOCK_CELLS // len(self._vectors))
        for start in range(0, len(queries), height):
            rows = slice(start, min(start + height, len(queries)))
            yield rows, self._session.run(None, {"rows": _unsigned(queries[rows])})[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return ByteProducts, (self._vectors,)


def _unsigned(vectors: NDArray[np.int8]) -> NDArray[np.uint8]:
    return vectors.view(np.uint8) + _ZERO
