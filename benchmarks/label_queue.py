"""Test accuracy against the number of decisions: the label queue, random order and the paper's lexical loop."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.harness import PAGE, publish, records, table
from benchmarks.labeller import Labeller
from intentry.discover.complete_link import complete_link
from intentry.text.features import feature_matrix

METHOD = """
A simulated labeller works on banking77 train through `Project`; every utterance that it reads is one decision, and
labels its family. At each point the default detector is trained, with the rest as its log, and its top-1 accuracy is
measured on banking77 test. The queue is fetched ten items at a time. The paper's loop takes the largest lexical cluster
that has no label, reads a member, and does one round of ten in an SVM's order over the paper's features; it is given
each utterance's true intent, not just a yes or no.
"""
POINTS = (100, 200, 400, 1000)
COLOURS = ("#4f46e5", "#6b7280", "#d97706")


def from_the_queue(labeller: Labeller) -> Iterator[int]:
    while items := labeller.project.queue.next(10):
        yield from (item.family.id for item in items)


def at_random(labeller: Labeller) -> Iterator[int]:
    corpus = labeller.project.workspace.corpus()
    yield from np.random.default_rng(0).permutation(corpus.ids[corpus.representatives]).tolist()


def as_in_the_paper(labeller: Labeller) -> Iterator[int]:
    corpus = labeller.project.workspace.corpus()
    ids = corpus.ids[corpus.representatives].tolist()
    features = normalize(feature_matrix([corpus.terms[row].split() for row in corpus.representatives]))
    tree = complete_link(features)
    cluster_of, read = tree.cut(tree.count_at(0.7)), np.zeros(len(ids), bool)
    for cluster in np.argsort(-np.bincount(cluster_of), kind="stable"):
        if read[members := np.flatnonzero(cluster_of == cluster)].any():
            continue
        read[members[0]] = True
        yield ids[members[0]]
        marked = np.flatnonzero(read)
        wanted = np.array([labeller.truth[ids[it]] == labeller.truth[ids[members[0]]] for it in marked])
        if wanted.all():
            scores = (features @ features[members[0]].T).toarray().ravel()
        else:
            scores = LinearSVC(random_state=0).fit(features[marked], wanted).decision_function(features)
        for family in np.argsort(np.where(read, np.inf, -scores), kind="stable")[:10]:
            read[family] = True
            yield ids[family]


def plot(curves: dict[str, list[float]]) -> str:
    def at(decisions: float, accuracy: float) -> tuple[int, int]:
        return round(50 + 0.44 * decisions), round(290 - 300 * (accuracy - 0.1))

    parts = ['<rect width="640" height="330" fill="white"/><text x="270" y="322" text-anchor="middle">decisions</text>']
    for accuracy in (0.2, 0.4, 0.6, 0.8, 1.0):
        y = at(0, accuracy)[1]
        parts.append(f'<path d="M50 {y}H490" stroke="#e5e7eb"/><text x="20" y="{y + 4}">{accuracy}</text>')
    parts += [f'<text x="{at(n, 0)[0]}" y="305" text-anchor="middle">{n}</text>' for n in POINTS]
    for number, ((name, curve), colour) in enumerate(zip(curves.items(), COLOURS, strict=True)):
        points = " ".join("{},{}".format(*at(n, accuracy)) for n, accuracy in zip(POINTS, curve, strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(f'<text x="500" y="{50 + 20 * number}" fill="{colour}">{name}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 330" width="640" style="font: 13px sans-serif">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    orders = {"Label queue": from_the_queue, "Random order": at_random, "The paper's loop": as_in_the_paper}
    curves, test = {name: [] for name in orders}, records("banking77", "test")
    for name, order in orders.items():
        with tempfile.TemporaryDirectory() as folder, Labeller(Path(folder), records("banking77", "train")) as labeller:
            families = order(labeller)
            for decisions in POINTS:
                for family in islice(families, decisions - labeller.decisions):
                    labeller.answer(family)
                curves[name].append(labeller.accuracy(test))
    (PAGE.parent / "images" / "label-queue.svg").write_text(plot(curves))
    body = [[n, *(curve[at] for curve in curves.values())] for at, n in enumerate(POINTS)]
    picture = "![Test accuracy against decisions, for the three orders](images/label-queue.svg)"
    publish(__file__, "What to label next", METHOD, table(["Decisions", *curves], body), picture)


if __name__ == "__main__":
    main()
