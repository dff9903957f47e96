"""What turns a window of text into a vector: ONNX Runtime or, for models that it cannot run, sentence-transformers."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.extras import import_extra
from intentry.core.partitions import partitions
from intentry.text.encoders.windows import Window

POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=1),
    "max": lambda states: states.max(axis=1),
    "cls": lambda states: states[:, 0],
    "lasttoken": lambda states: states[:, -1],
}
"""From the vectors of texts × tokens to one for each text."""

_TOKENS_PER_BATCH = 256  # small enough for the activations to stay in the processor's cache


class Network(Protocol):
    def tokenize(self, text: str) -> list[int]: ...

    def embed(self, windows: Sequence[Window]) -> Floats:
        """A row for each, not normalised."""


class OnnxNetwork:
    def __init__(self, graph: Path | bytes, vocabulary: Path, pooling: str, truncate_at: int | None) -> None:
        from tokenizers import Tokenizer

        self._session = onnx_session(graph)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._width: int = self._session.get_outputs()[0].shape[-1]
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        if truncate_at:
            self._tokenizer.enable_truncation(truncate_at)
        self._pool = POOLINGS[pooling]

    def tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def embed(self, windows: Sequence[Window]) -> Floats:
        # Batches of equal length need no padding, which is faster and leaves each row independent of the others.
        by_length = defaultdict(list)
        for row, window in enumerate(windows):
            by_length[len(window.tokens)].append(row)
        vectors = np.empty((len(windows), self._width), np.float32)
        for length, rows in by_length.items():
            for batch in partitions(rows, max(1, _TOKENS_PER_BATCH // length)):
                ids = np.array([windows[row].tokens for row in batch], np.int64)
                feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors[batch] = self._pool(self._session.run(None, {name: feed[name] for name in self._inputs})[0])
        return vectors


class TorchNetwork:
    def __init__(self, name: str, folder: Path) -> None:
        library = sentence_transformers(name)
        import_module("transformers").logging.disable_progress_bar()  # it would draw one even in a pipe
        self._model = library.SentenceTransformer(str(folder), device="cpu", local_files_only=True)

    def tokenize(self, text: str) -> list[int]:
        return list(self._model.tokenizer(text, verbose=False)["input_ids"])

    def embed(self, windows: Sequence[Window]) -> Floats:
        # One text at a time, since padding to a batch's longest shifts the last digits of the others.
        texts = [window.text for window in windows]
        vectors = self._model.encode(texts or [""], batch_size=1, show_progress_bar=False)
        return np.asarray(vectors, np.float32)[: len(texts)]


def onnx_session(graph: Path | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    # Spinning workers starve the web server and other encoders on a small machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def sentence_transformers(name: str) -> Any:
    os.environ.setdefault("USE_HUB_KERNELS", "0")  # or transformers may fetch compiled code while it loads a model
    return import_extra("sentence_transformers", extra="multilingual", needed_for=f"The encoder {name}")


def _threads() -> int:
    """Obey the limit that the other numeric libraries obey; 0 leaves the choice to ONNX Runtime."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else 0
