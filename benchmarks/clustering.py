"""How well clusters match real intents, through `Project.discover`."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.harness import publish, rows, table
from intentry.core.records import Dataset, Record
from intentry.discover.granularity import purity
from intentry.project.project import Project

SETS = [("banking77", "test"), ("clinc150", "test"), ("hwu64", "test"), ("dstc11-insurance", "train")]
NO_REQUEST = {"openinggreeting", "closinggreeting", "thankyou", "confirmation", "rejection", "contentonly"}


@contextmanager
def project_of(records: Sequence[Record]) -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder) / "log.intentry", create=True) as project:
        project.import_datasets([Dataset(name="log", format="csv", records=list(records))])
        yield project


def labelled(name: str, split: str) -> tuple[list[str], list[str]]:
    kept = [row for row in rows(name, split) if row["labels"] and row["text"].strip()]
    return [row["text"] for row in kept], [row["labels"] for row in kept]


def scores(project: Project, labels: Sequence[str]) -> tuple[int, str, float]:
    clusters = np.array(list(project.clusters.by_utterance().values()))
    nmi, ari = normalized_mutual_info_score(labels, clusters), adjusted_rand_score(labels, clusters)
    return len(set(clusters)), f"{nmi:.3f} / {ari:.3f}", purity(clusters, np.unique(labels, return_inverse=True)[1])


def intent_count(labels: Sequence[str]) -> int:
    return len({intent for cell in labels for intent in cell.split(";")})


def main_tables() -> tuple[str, str]:
    default, others = [], []
    for name, split in SETS:
        texts, labels = labelled(name, split)
        with project_of([Record(text) for text in texts]) as project:
            project.discover()
            count, chosen, pure = scores(project, labels)
            project.clusters.recut(intent_count(labels))
            given = scores(project, labels)[1]
            default.append([f"{name} {split}", intent_count(labels), count, chosen, pure, given])
            project.discover(method="lexical")
            lexical = scores(project, labels)[:2]
            project.discover(encoder="none")
            others.append([f"{name} {split}", *lexical, *scores(project, labels)[:2]])
    return (
        table(["Set", "Intents", "Clusters", "NMI / ARI", "Purity", "Cut at the true count"], default),
        table(["Set", "Lexical: clusters", "NMI / ARI", "No encoder: clusters", "NMI / ARI"], others),
    )


def guided_table() -> str:
    """Half of the intents are labelled, and what is left is clustered: next month's log, with new intents in it."""
    body = []
    for name, split in [("banking77", "test"), ("dstc11-insurance", "test"), ("hwu64", "test")]:
        texts, labels = labelled(name, split)
        known = set(sorted(set(labels))[::2])
        new = [(text, label) for text, label in zip(texts, labels, strict=True) if label not in known]
        row: list[object] = [f"{name} {split}", len({label for _, label in new})]
        guides = [Record(text, (label,)) for text, label in zip(texts, labels, strict=True) if label in known]
        for others in ([], guides):
            with project_of([*(Record(text) for text, _ in new), *others]) as project:
                project.discover(unlabelled=True)
                found = project.clusters.by_utterance()
                clusters = [found.get(record.id, 0) for record in project.records()[: len(new)]]
                truth = [label for _, label in new]
                nmi, ari = normalized_mutual_info_score(truth, clusters), adjusted_rand_score(truth, clusters)
                row += [len(set(clusters)), f"{nmi:.3f} / {ari:.3f}"]
        body.append(row)
    return table(["Set", "New intents", "Alone: clusters", "NMI / ARI", "Beside labels: clusters", "NMI / ARI"], body)


def non_request_table() -> str:
    body = []
    for domain in ["airline", "finance", "insurance"]:
        turns = [row for row in rows("multidogo", "test") if row["domain"] == domain and row["text"].strip()]
        with project_of([Record(row["text"]) for row in turns]) as project:
            project.clusters.ignore()
            outcomes = Counter(
                (record.mark is not None, set(row["labels"].split(";")) <= NO_REQUEST)
                for record, row in zip(project.records(), turns, strict=True)
                if row["labels"] != "outofdomain"
            )
        right, proposed = outcomes[True, True], outcomes[True, True] + outcomes[True, False]
        wanted = right + outcomes[False, True]
        body.append([domain, outcomes.total(), wanted, proposed, right / proposed, right / wanted])
    return table(["multidogo test", "Turns", "No request", "Proposed", "Precision", "Recall"], body)


def main() -> None:
    default, others = main_tables()
    publish(
        __file__,
        "Clustering",
        "Each set is imported without its labels (in-scope rows only) and `discover` runs with no option. Scores are "
        "over utterances; a row with two labels counts as a class of its own.",
        default,
        "The paper's method (`--method lexical`), and the default with `--encoder none`, each choosing its own count:",
        others,
        "`discover --unlabelled` on every second intent, alone and in a project where the other intents are labelled:",
        guided_table(),
        "Proposals to ignore, against the source's labels for greetings, thanks, confirmations, rejections and bare "
        "content (`outofdomain` rows left out).",
        non_request_table(),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
