"""What turns a window of text into a vector: ONNX Runtime or, for models that it cannot run, sentence-transformers."""

import os
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.extras import import_extra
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
    def __init__(
        self, graph: Path | bytes, vocabulary: Path, pooling: str, truncate_at: int | None, *, skips_padding: bool
    ) -> None:
        from tokenizers import Tokenizer

        self._session = onnx_session(graph)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._width: int = self._session.get_outputs()[0].shape[-1]
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        if truncate_at:
            self._tokenizer.enable_truncation(truncate_at)
        self._pool, self._skips_padding = POOLINGS[pooling], skips_padding

    def tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def embed(self, windows: Sequence[Window]) -> Floats:
        vectors = np.empty((len(windows), self._width), np.float32)
        lengths = [len(window.tokens) for window in windows]
        for batch in self._batches(lengths):
            mask = np.arange(lengths[batch[-1]]) < np.array([[lengths[row]] for row in batch])
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = [token for row in batch for token in windows[row].tokens]
            feed = {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": np.zeros_like(ids)}
            states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
            for at, row in enumerate(batch):
                vectors[row] = self._pool(states[at : at + 1, : lengths[row]])
        return vectors

    def _batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Positions, shortest first. Other people's graphs get no padding, which would shift a row's last digits."""
        batch, tokens = list[int](), 0
        for row in sorted(range(len(lengths)), key=lengths.__getitem__):
            is_full = tokens + lengths[row] > _TOKENS_PER_BATCH
            if batch and (is_full or not (self._skips_padding or lengths[row] == lengths[batch[0]])):
                yield batch
                batch, tokens = [], 0
            batch.append(row)
            tokens += lengths[row]
        if batch:
            yield batch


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
