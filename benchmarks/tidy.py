"""What answers in Tidy gain, and how good a detector `draft` gives with no label."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.clustering import labelled, project_of
from benchmarks.harness import publish, rows, table
from intentry import Detector, Project, Record

ANSWERS = (0, 5, 10, 20, 40)
TIDIED = [("dstc11-insurance", "train"), ("banking77", "test")]
DRAFTED = [("dstc11-insurance", "candidates", "test")]


def matched_accuracy(truth: Sequence[str], found: Sequence[object]) -> float:
    """The share that is right under the best one-to-one matching of what was found to intents."""
    counts = contingency_matrix(truth, list(map(str, found)))
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth))


def cluster_accuracy(project: Project, labels: Sequence[str]) -> float:
    clusters = project.clusters.by_utterance()
    return matched_accuracy(labels, [clusters.get(record.id, 0) for record in project.records()])


def tidy_row(texts: Sequence[str], labels: Sequence[str]) -> list[object]:
    """The labeller knows the intent of each example that a question shows, and nothing else of the clusters."""
    intent_of, cells, stop = dict(zip(texts, labels, strict=True)), [], None
    with project_of([Record(text) for text in texts]) as project:
        project.discover()
        for answers in range(max(ANSWERS) + 1):
            found = project.tidy.questions()
            if answers in ANSWERS:
                cells.append(f"{cluster_accuracy(project, labels):.3f} ({found.clusters})")
            if found.little_left and stop is None:
                stop = f"{cluster_accuracy(project, labels):.3f} after {answers}"
            for question in found.questions:
                one, other = (Counter(map(intent_of.get, it.examples)).most_common(1)[0][0] for it in question.sides)
                project.tidy.answer(*question.clusters, same=one == other)
    return [len(set(labels)), *cells, stop or "later"]


def draft_row(log: Sequence[str], texts: Sequence[str], labels: Sequence[str]) -> list[object]:
    with project_of([Record(text) for text in log]) as project:
        project.discover()
        drafted = project.draft()
        workspace = project.workspace
        detector = Detector.train(project.records(), text_settings=workspace.text_settings(), cache=workspace.cache)
    predictions = detector.predict(list(texts))
    answers = [it.intents[0] if it.intents else f"rejected {row}" for row, it in enumerate(predictions)]
    return [
        len(drafted.intents),
        f"{drafted.changed / len(log):.0%}",
        matched_accuracy(labels, [it.best for it in predictions]),
        matched_accuracy(labels, answers),
        f"{np.mean([not it.intents for it in predictions]):.0%}",
    ]


def main() -> None:
    tidied = [[" ".join(name), *tidy_row(*labelled(*name))] for name in TIDIED]
    drafted = [
        [f"{name} {log}", *draft_row([row["text"] for row in rows(name, log)], *labelled(name, test))]
        for name, log, test in DRAFTED
    ]
    publish(
        __file__,
        "Tidy and Draft",
        "Each set is imported without its labels and `discover` runs with no option. A simulated labeller answers the "
        "first question each time: *same* if the commonest intent among the seven examples shown is the same on both "
        "sides. Cells give the accuracy under the best one-to-one matching of clusters to intents, and the number of "
        "clusters. A row with two labels counts as a class of its own.",
        table(["Set", "Classes", *(f"{it} answers" for it in ANSWERS), "When it says to stop"], tidied),
        "`discover`, `draft` and the default detector, with no label and no answer, scored on the test split with the "
        "drafted intents matched one to one:",
        table(["Log", "Intents", "Labelled", "Top intent right", "Answer right", "Rejected"], drafted),
    )


if __name__ == "__main__":
    main()
