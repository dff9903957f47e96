"""Sentence encoders: the default one on ONNX Runtime, and any other through sentence-transformers."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.errors import UnavailableError
from intentry.core.extras import import_extra
from intentry.core.partitions import partitions
from intentry.core.progress import note
from intentry.text.encoders.downloads import model_folder

NO_ENCODER = "none"
ENGLISH_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_ONNX_FILES = ("onnx/model.onnx", "tokenizer.json")
_TORCH_FILES = ("*.json", "*.txt", "*.model", "model.safetensors", "*_Dense/*.safetensors")
_MAX_TOKENS = 128
_TOKENS_PER_BATCH = 512  # small enough for the activations to stay in the processor's cache


class Encoder(Protocol):
    @property
    def checksum(self) -> str | None:
        """Identifies the weights and the tokenizer, wherever they are kept. None if vectors are not worth keeping."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit-length row per text, the same whatever else is in the batch."""


class SentenceEncoder(ABC):
    """A pretrained encoder, kept in a folder."""

    patterns: tuple[str, ...]

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Floats: ...

    @property
    def files(self) -> list[Path]:
        """What a copy of `folder` needs."""
        return sorted({path for pattern in self.patterns for path in self.folder.rglob(pattern)})

    @cached_property
    def checksum(self) -> str:
        whole = hashlib.sha256()
        for path in self.files:
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker on another machine loads its own copy, and must end up with the same weights.
        return load_same_encoder, (self.name, self.checksum)


class OnnxEncoder(SentenceEncoder):
    """A transformer with mean pooling, from `onnx/model.onnx` and `tokenizer.json`."""

    patterns = _ONNX_FILES

    def __init__(self, name: str, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        super().__init__(name, folder)
        model, vocabulary = (str(folder / file) for file in _ONNX_FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        # Spinning workers starve the web server and other encoders on a small machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = Tokenizer.from_file(vocabulary)
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # neither library has a base class for its errors
            raise UnavailableError(
                f"The encoder in {folder} is damaged ({error}). Delete that folder and fetch it again."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._width: int = self._session.get_outputs()[0].shape[-1]

    def encode(self, texts: Sequence[str]) -> Floats:
        tokens = [self._tokenizer.encode(_encodable(text)).ids for text in texts]
        # Batches of equal length need no padding, which is faster and leaves each row independent of the others.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), self._width), np.float32)
        for length, rows in by_length.items():
            for batch in partitions(rows, max(1, _TOKENS_PER_BATCH // length)):
                ids = np.array([tokens[row] for row in batch], np.int64)
                feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors[batch] = self._session.run(None, {name: feed[name] for name in self._inputs})[0].mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


class SentenceTransformersEncoder(SentenceEncoder):
    patterns = _TORCH_FILES

    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, folder)
        library = _sentence_transformers(name)
        import_module("transformers").logging.disable_progress_bar()  # it would draw one even in a pipe
        self._model = library.SentenceTransformer(str(folder), device="cpu", local_files_only=True)

    def encode(self, texts: Sequence[str]) -> Floats:
        # One text at a time, since padding to a batch's longest shifts the last digits of the others.
        vectors = self._model.encode(
            [_encodable(text) for text in texts] or [""],
            batch_size=1,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        return np.asarray(vectors, np.float32)[: len(texts)]


def default_encoder(language: str) -> str:
    """The encoder for a language, with a note unless it is English. The English one never serves another."""
    if language == "en":
        return os.environ.get("INTENTRY_ENCODER", ENGLISH_ENCODER)
    if find_spec("sentence_transformers"):
        note(f"The language is {language!r}, so sentence vectors come from {MULTILINGUAL_ENCODER}.")
        return MULTILINGUAL_ENCODER
    note(
        f"The language is {language!r}, so words and character n-grams stand in for sentence vectors. "
        "The 'multilingual' extra adds an encoder for it."
    )
    return NO_ENCODER


@cache
def load_encoder(name: str) -> SentenceEncoder | None:
    """The encoder in a local folder or of that name on Hugging Face, or None for "none"."""
    if name == NO_ENCODER:
        return None
    folder = Path(name).expanduser()
    if folder.is_dir():
        name = str(folder.resolve())
        if all((folder / file).is_file() for file in _ONNX_FILES):
            return OnnxEncoder(name, Path(name))
        if (folder / "modules.json").is_file():
            return SentenceTransformersEncoder(name, Path(name))
        raise UnavailableError(
            f"{folder} holds no encoder. It needs {' and '.join(_ONNX_FILES)}, or a sentence-transformers model."
        )
    if name.count("/") != 1 or name.startswith((".", "~", "/")) or folder.parent.is_dir():
        raise UnavailableError(
            f"There is no folder {name}. Give --encoder a folder, a Hugging Face name such as {ENGLISH_ENCODER}, "
            "or none."
        )
    if name.startswith("Xenova/"):
        return OnnxEncoder(name, model_folder(name, _ONNX_FILES, required=_ONNX_FILES))
    _sentence_transformers(name)
    return SentenceTransformersEncoder(name, model_folder(name, _TORCH_FILES, required=["model.safetensors"]))


def load_same_encoder(name: str, checksum: str) -> SentenceEncoder:
    """The encoder that something was made with. Vectors from any other would give wrong answers without a sign."""
    encoder = load_encoder(name)
    if encoder is None or encoder.checksum != checksum:
        raise UnavailableError(
            f"The encoder {name} is not the one that this was made with (checksum {checksum[:12]}). "
            "Use a copy of the original, or train again."
        )
    return encoder


def _sentence_transformers(name: str) -> Any:
    return import_extra("sentence_transformers", extra="multilingual", needed_for=f"The encoder {name}")


def _threads() -> int:
    """Obey the limit that the other numeric libraries obey; 0 leaves the choice to ONNX Runtime."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else 0


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no tokenizer accepts."""
    return text.encode(errors="replace").decode()
