"""Suggestions from names and descriptions, and the audit of an outside labeller's."""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness import DATA, publish, records, table
from benchmarks.labeller import Labeller
from intentry import Detector, Record
from intentry.formats import ReadOptions
from intentry.project.feature_space import feature_space

DESCRIBED = """
**With no labels.** A project has a train split as its log, and that set's intents. A suggestion is right if the row has
the intent.
"""
AUDITED = """
**The audit.** A simulated outside labeller's file is imported with `--as-suggestions`, and `--accept-agreed` is run
with no label in the project. This labeller is wrong at random one time in five, towards one of the intents whose mean
vector is nearest to the right one's.
"""
SYSTEMATIC = """
**Systematic errors.** Here the labeller is a words-only detector trained on five examples an intent. After
`--accept-agreed`, a simulated person answers the first 100 items of the queue, which are suggestions that the audit
doubts. The default detector is then trained, and both are scored by top-1 accuracy on the test split. The audit cannot
see a mistake that the labeller makes every time, so here much of what it accepts is wrong. A traffic sample shows that.
"""
SETS = ("dstc11-insurance", "banking77")
MOST_ROWS = 3000  # of the log that a detector is trained on, to keep the script short


@contextmanager
def labelling(log: list[Record]) -> Iterator[Labeller]:
    with tempfile.TemporaryDirectory() as folder, Labeller(Path(folder), log) as labeller:
        yield labeller


def log_of(name: str, most: int | None = None) -> list[Record]:
    log = [record for record in records(name, "train") if record.intents and record.text.strip()]
    return [log[at] for at in np.sort(np.random.default_rng(0).permutation(len(log))[:most])]


def from_descriptions(name: str, *, described: bool = False) -> tuple[float, float, float]:
    """The share right, the share scored 0.9 or more, and the share of those that is right."""
    with labelling(log := log_of(name)) as labeller:
        project = labeller.project
        if described:
            project.import_files(DATA / name / "intents.csv")
        else:
            for intent in sorted({intent for record in log for intent in record.intents}):
                project.intents.create(intent)
        project.suggestions.refresh()
        found = [(it, id_) for it in project.suggestions.list() for id_ in it.members]
        right = np.array([it.intent in labeller.truth[id_] for it, id_ in found])
        sure = np.array([it.probability >= 0.9 for it, _ in found])
        return float(right.sum() / len(log)), float(sure.mean()), float(right[sure].mean())


def slips(labeller: Labeller, among: int) -> list[str]:
    workspace, random = labeller.project.workspace, np.random.default_rng(0)
    corpus = workspace.corpus()
    vectors = feature_space(workspace, corpus).family_vectors()[corpus.family_of]
    names, truth = np.unique([intents[0] for intents in labeller.truth.values()], return_inverse=True)
    means = np.array([vectors[truth == at].mean(axis=0) for at in range(len(names))])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    near = np.argsort(-means @ means.T, axis=1)[truth, 1 + random.integers(among, size=len(truth))]
    return names[np.where(random.random(len(truth)) < 0.2, near, truth)].tolist()


def audited(labeller: Labeller, log: list[Record], answers: Sequence[str]) -> tuple[float, float, float]:
    """The share of the answers that is right, the share accepted, and the share of those that is right."""
    project = labeller.project
    with tempfile.NamedTemporaryFile("w", suffix=".csv", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip((it.text for it in log), answers, strict=True)])
        file.flush()
        project.import_files(file.name, ReadOptions(as_suggestions="outside"))
    project.suggestions.accept_agreed()
    accepted = [it.intents[0] in labeller.truth[it.id] for it in project.records() if it.intents]
    right = [answer in record.intents for answer, record in zip(answers, log, strict=True)]
    return float(np.mean(right)), len(accepted) / len(log), float(np.mean(accepted))


def with_slips(name: str) -> Iterator[list[object]]:
    with labelling(log := log_of(name)) as labeller:
        for among, towards in {1: "the nearest", 3: "one of the nearest three"}.items():
            yield [name, towards, *audited(labeller, log, slips(labeller, among))]
            labeller.project.history.undo()


def with_systematic_errors(name: str) -> tuple[float, ...]:
    log, test, examples = log_of(name, MOST_ROWS), records(name, "test"), {}
    for at in np.random.default_rng(0).permutation(len(log)):
        examples.setdefault(log[at].intents[0], []).append(Record(log[at].text, log[at].intents[:1]))
    teacher = Detector.train([record for some in examples.values() for record in some[:5]], encoder="none")
    answers = teacher.predict([record.text for record in test])
    on_test = float(np.mean([it.best in record.intents for it, record in zip(answers, test, strict=True)]))
    with labelling(log) as labeller:
        audit = audited(labeller, log, [it.best for it in teacher.predict([record.text for record in log])])
        for _ in range(10):
            for item in labeller.project.queue.next(10):
                labeller.answer(item.family.id)
        return *audit, on_test, labeller.accuracy(test)


def main() -> None:
    described = [
        ["dstc11-insurance", "names", *from_descriptions("dstc11-insurance")],
        ["banking77", "names", *from_descriptions("banking77")],
        ["nlupp-banking", "`intents.csv`", *from_descriptions("nlupp-banking", described=True)],
    ]
    slipping = [row for name in SETS for row in with_slips(name)]
    audit = ["Labeller right", "Accepted unread", "Of those, right"]
    publish(
        __file__,
        "Suggestions and their audit",
        DESCRIBED,
        table(["Set", "From", "Right", "Scored 0.9 or more", "Of those, right"], described),
        AUDITED,
        table(["Set", "Wrong towards", *audit], slipping),
        SYSTEMATIC + f"The log has at most {MOST_ROWS:,} rows.",
        table(
            ["Set", *audit, "Labeller on test", "Detector on test"], [[it, *with_systematic_errors(it)] for it in SETS]
        ),
    )


if __name__ == "__main__":
    main()
