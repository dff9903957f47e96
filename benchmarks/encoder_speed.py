"""The encoders' speed on one core, beside the float encoder of version 0.1.0."""

import os
import time
from collections.abc import Sequence

import numpy as np

from benchmarks.clustering import labelled
from benchmarks.harness import publish, table
from intentry.core.partitions import partitions
from intentry.text.encoders.loading import ENGLISH_ENCODER, FLOAT, MULTILINGUAL_ENCODER, load_encoder, load_same_encoder

FIRST_RELEASE_CHECKSUM = "b50d52d62ab886a14bbc2e82419ae0c75f334fde990b0c4278e76b49564a7a5b"
SINGLES_PER_TURN = 20


def main(size: int = 2000) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    english, mixed = (sample(name, size) for name in ("banking77", "xsid-mixed"))
    old, new = load_same_encoder(ENGLISH_ENCODER, FIRST_RELEASE_CHECKSUM), load_encoder(ENGLISH_ENCODER)
    speeds = np.vstack([rates([old, new], english), rates([load_encoder(MULTILINGUAL_ENCODER)], mixed)])
    names = "English, as in 0.1.0", "English", "Multilingual"
    cosines = "", cosine(ENGLISH_ENCODER, english), cosine(MULTILINGUAL_ENCODER, mixed)
    body = [[name, *map(round, row), close] for name, row, close in zip(names, speeds, cosines, strict=True)]
    body.insert(2, ["Times as fast as 0.1.0", *(f"{ratio:.2f}" for ratio in speeds[1] / speeds[0]), ""])
    publish(
        __file__,
        "The encoder's speed",
        f"Texts a second of CPU time on one thread, tokenising included, on {len(english):,} utterances of banking77 "
        f"test or {len(mixed):,} of xsid-mixed. The encoders take turns on the same texts. The last column compares "
        "a quarter of the vectors with the same encoder's in floats.",
        table(["Encoder", "In bulk", "One at a time", "Mean cosine to floats"], body),
    )


def sample(name: str, size: int) -> list[str]:
    """Sorted by length, as the vector cache passes them on."""
    texts = labelled(name, "test")[0]
    return sorted(texts[:: max(1, len(texts) // size)][:size], key=len)


def rates(encoders: Sequence, texts: list[str]) -> np.ndarray:
    """For each encoder, in bulk and one at a time."""
    seconds, counts = np.zeros((len(encoders), 2)), np.zeros(2)
    for turn in partitions(texts, 200):
        singles = [[text] for text in turn[:SINGLES_PER_TURN]]
        counts += len(turn), len(singles)
        for row, encoder in enumerate(encoders):
            for column, calls in enumerate([[turn], singles]):
                start = time.process_time()
                for call in calls:
                    encoder.encode(call)
                seconds[row, column] += time.process_time() - start
    return counts / seconds


def cosine(name: str, texts: list[str]) -> float:
    rounded, exact = (load_encoder(name + ending).encode(texts[::4]) for ending in ("", FLOAT))
    return float((rounded * exact).sum(axis=1).mean())


if __name__ == "__main__":
    main()
