"""Sentence encoders by name: the defaults, a folder, or a model on Hugging Face."""

import os
import re
import sys
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.errors import UnavailableError
from intentry.core.progress import note
from intentry.text.encoders.downloads import hub_folder
from intentry.text.encoders.folders import MODULES, ONNX_MODEL, TOKENIZER, EncoderFolder
from intentry.text.encoders.recipes import Recipe, network
from intentry.text.encoders.windows import Window, merged, request_direction, windows

NO_ENCODER = "none"
ENGLISH_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
UNTUNED, FLOAT = ":untuned", ":float"
"""After an encoder's name, these leave out the adapter and the rounding to 8 bits."""

_ADAPTER = Path(__file__).with_name("intent_adapter.safetensors")
_PINNED = {
    ENGLISH_ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_ENDINGS = re.compile(rf"(?:{UNTUNED}|{FLOAT})*$")


class Encoder(Protocol):
    @property
    def checksum(self) -> str | None:
        """Identifies all that decides its vectors, wherever it is kept. None if they are not worth keeping."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit-length row per text, the same whatever else is in the batch."""


class SentenceEncoder:
    """A pretrained encoder. To have it again, `load_same_encoder` needs its name, checksum, revision and adapter."""

    def __init__(self, name: str, recipe: Recipe) -> None:
        self.name, self.checksum, self.adapter = name, recipe.checksum, recipe.adapter
        self.folder, self.revision = recipe.folder.path, recipe.folder.revision
        self.files = sorted({*recipe.plan.contents, *recipe.plan.descriptions})
        """What a copy of `folder` needs."""
        self._network = network(recipe)
        self._most_tokens = sys.maxsize if recipe.first_release else recipe.plan.most_tokens

    def encode(self, texts: Sequence[str]) -> Floats:
        parts = [windows(_encodable(text), self._network.tokenize, self._most_tokens) for text in texts]
        vectors = self._embed(list(chain.from_iterable(parts)))
        if len(vectors) == len(texts):
            return vectors
        by_text = np.split(vectors, list(accumulate(map(len, parts[:-1]))))
        return np.stack([rows[0] if len(rows) == 1 else merged(rows, self.request_direction) for rows in by_text])

    def knows(self, word: str) -> bool:
        """Whether its vocabulary has the word whole, as it has common words and no misspelt one."""
        return len(self._network.tokenize(word)) == len(self._network.tokenize("a"))

    def _embed(self, parts: Sequence[Window]) -> Floats:
        vectors = self._network.embed(parts)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    @cached_property
    def request_direction(self) -> Floats:
        """The way from telling a story to asking for something."""
        return request_direction(lambda texts: self._embed([Window(it, self._network.tokenize(it)) for it in texts]))

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker on another machine loads its own copy, and must end up with the same weights.
        return load_same_encoder, (self.name, self.checksum, self.revision, self.adapter)


def default_encoder(language: str) -> str:
    """The encoder for a language, with a note unless it is English. The English one never serves another."""
    english = os.environ.get("INTENTRY_ENCODER") or ENGLISH_ENCODER
    if language == "en" or english == NO_ENCODER:
        return english
    name = os.environ.get("INTENTRY_MULTILINGUAL_ENCODER") or MULTILINGUAL_ENCODER
    cause = "The texts are in several languages" if language == "mul" else f"The language is {language!r}"
    effect = "character n-grams stand in for sentence vectors" if name == NO_ENCODER else f"the encoder is {name}"
    note(f"{cause}, so {effect}.")
    return name


@cache
def load_encoder(name: str) -> SentenceEncoder | None:
    """The encoder in a local folder or of that name on Hugging Face, or None for "none"."""
    if name == NO_ENCODER:
        return None
    folder, ending = _find(name, None)
    plan = folder.plan()
    tuned = UNTUNED not in ending and folder.takes_adapter(plan)
    int8 = FLOAT not in ending and folder.takes_int8(plan)
    return SentenceEncoder(folder.name + ending, Recipe(folder, _ADAPTER.read_bytes() if tuned else None, int8))


def load_same_encoder(
    name: str, checksum: str, revision: str | None = None, adapter: bytes | None = None
) -> SentenceEncoder:
    """The encoder that something was made with. Vectors from any other would give wrong answers without a sign."""
    if name != NO_ENCODER:
        folder, ending = _find(name, revision)
        # The checksum tells which recipe it was. The name cannot, since a copy may have any.
        for recipe in Recipe(folder, first_release=True), Recipe(folder, adapter, int8=True), Recipe(folder, adapter):
            if recipe.checksum == checksum:
                return SentenceEncoder(folder.name + ending, recipe)
    raise UnavailableError(
        f"The encoder {name} is not the one that this was made with (checksum {checksum[:12]}). "
        "Use a copy of the original, or train again."
    )


def _find(name: str, revision: str | None) -> tuple[EncoderFolder, str]:
    """The folder, and the name's ending."""
    place = _ENDINGS.sub("", name)
    path, ending = Path(place).expanduser(), name.removeprefix(place)
    if place and path.is_dir():
        return _local_folder(path.resolve()), ending
    if place.count("/") != 1 or place.startswith((".", "~", "/")) or path.parent.is_dir():
        raise UnavailableError(
            f"There is no folder {place or name}. An encoder is a folder, a Hugging Face name such as "
            f"{ENGLISH_ENCODER}, or 'none'.",
            options=["encoder"],
        )
    return _hub_folder(place, revision or _PINNED.get(place)), ending


_hub_folder = cache(hub_folder)


@cache
def _local_folder(path: Path) -> EncoderFolder:
    if not ((path / MODULES).is_file() or all((path / file).is_file() for file in (ONNX_MODEL, TOKENIZER))):
        raise UnavailableError(
            f"{path} holds no encoder. It needs {ONNX_MODEL} and {TOKENIZER}, or a sentence-transformers model."
        )
    return EncoderFolder(str(path), path)


def _encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no tokenizer accepts."""
    return text.encode(errors="replace").decode()
