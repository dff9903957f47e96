"""Whether the annotation guide teaches: a learner who has only its examples, against one with as many random ones."""

import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import DATA, publish, records, table
from intentry.core.files import cache_folder
from intentry.core.neighbours import nearest
from intentry.core.records import Record
from intentry.project.documents.guide import compose_guide
from intentry.project.project import Project
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import ENGLISH_ENCODER, load_encoder

SETS = ("banking77", "clinc150", "hwu64", "dstc11-insurance")
DRAWS = 5


def accuracies(taught: Sequence[Record], test: Sequence[Record]) -> list[float]:
    """Of the nearest example by sentence vector, and of the nearest by character n-grams."""
    encoder = load_encoder(ENGLISH_ENCODER)
    assert encoder
    texts = [record.text for record in (*taught, *test)]
    ngrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), dtype=np.float32).fit(texts[: len(taught)])
    scores = []
    for vectors in (cached_vectors(encoder, texts, cache_folder()), ngrams.transform(texts)):
        found = nearest(vectors[len(taught) :], vectors[: len(taught)], 1).indices[:, 0]
        right = [taught[row].intents[0] in record.intents for row, record in zip(found, test, strict=True)]
        scores.append(float(np.mean(right)))
    return scores


def compare(name: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder) / "guide.db", create=True) as project:
        project.import_files(DATA / name / "train.csv", language="en")
        guide = compose_guide(project.workspace)
    taught = [Record(example.text, (entry.name,)) for entry in guide.entries for example in entry.examples]
    test = [record for record in records(name, "test") if record.intents]
    pools = defaultdict(list)
    for record in records(name, "train"):
        for intent in record.intents:
            pools[intent].append(Record(record.text, (intent,)))
    sizes = Counter(record.intents[0] for record in taught)
    draws = [
        [record for intent, size in sizes.items() for record in draw.sample(pools[intent], size)]
        for draw in map(random.Random, range(DRAWS))
    ]
    ours, by_chance = accuracies(taught, test), np.mean([accuracies(draw, test) for draw in draws], axis=0)
    return [f"`{name}`", len(taught), ours[0], float(by_chance[0]), ours[1], float(by_chance[1])]


def main() -> None:
    header = ["Set", "Examples", "Vectors: guide", "Vectors: random", "N-grams: guide", "N-grams: random"]
    publish(
        __file__,
        "Whether the guide teaches",
        "The guide is written from the train split with default settings. Each in-scope test utterance takes the "
        "intent of its nearest example in the guide's lists of examples, or among as many random training utterances "
        f"of each intent (the mean of {DRAWS} draws). The guide chooses by sentence vectors, so a learner that "
        "compares character n-grams is tried too.",
        table(header, map(compare, SETS)),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
