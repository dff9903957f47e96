"""Intentry beside other tools, on the same data. A peer's answers are kept in its environment, since it takes long."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from sklearn.metrics import f1_score, normalized_mutual_info_score
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.harness import ROOT, Run, intentry, measure, publish, records, table
from benchmarks.tidy import matched_accuracy
from intentry import Project, Record
from intentry.core.cells import write_csv

HERE = Path(__file__).parent
PEERS = Path(os.environ.get("INTENTRY_PEERS", ROOT / ".peers"))
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
METHOD = """
The peers use all-MiniLM-L6-v2, which is Intentry's encoder without its adapter. **We did not tune the peers, and did
tune Intentry on other splits of these sets.** Times are CPU seconds of whole processes, with no vector cached;
a detector's include predicting the test split. Train rows with no label are Intentry's log, and the peers' negatives.

BERTopic has its defaults, with outliers reassigned by embedding. Logistic regression has C = 10. SetFit is stopped
after 400 steps of 16 pairs, and may gain from longer training. For several intents, both are one against the rest with
balanced classes. fastText has 50 epochs, learning rate 1 and word bigrams. The script installs them from
`benchmarks/peers.txt`, unless `INTENTRY_PEERS` names their environment.
"""


def peer(name: str, *files: Path, several: bool = False) -> tuple[list[Any], float]:
    if not PEERS.exists():
        measure([sys.executable, "-m", "venv", PEERS])
        measure([PEERS / "bin" / "pip", "install", "-q", "-r", HERE / "peers.txt"])
    if not (kept := PEERS / f"{name}-{files[0].stem}.json").exists():
        # Without -P, our requests.py would stand in for the package of that name.
        command = [PEERS / "bin" / "python", "-P", HERE / "peer_runner.py", name, *files, *["--several"] * several]
        run = measure(command, **ONE_THREAD)
        kept.write_text(json.dumps([json.loads(run.output.splitlines()[-1]), run.cpu_seconds]))
    return tuple(json.loads(kept.read_text()))


def written(folder: Path, name: str, split: str) -> tuple[Path, list[Record]]:
    data = [record for record in records(name, split) if record.text.strip()]
    path = folder / f"{name}-{split}.csv"
    write_csv(path, [("text", "labels"), *((it.text, ";".join(it.intents)) for it in data)])
    return path, data


def ours(folder: Path, *commands: list[object]) -> tuple[Run, float]:
    """The last command's run, and the CPU seconds of all."""
    cache = tempfile.mkdtemp(dir=folder)
    runs = [intentry(*command, INTENTRY_CACHE=cache, **ONE_THREAD) for command in commands]
    return runs[-1], sum(run.cpu_seconds for run in runs)


def clustering(folder: Path, name: str, split: str) -> list[object]:
    file, data = written(folder, name, split)
    truth, path = [";".join(record.intents) for record in data], folder / f"{name}.intentry"
    _, seconds = ours(folder, ["import", path, file, "--no-labels"], ["discover", path])
    with Project(path) as project:
        found = list(project.clusters.by_utterance().values())

    def cell(clusters: list[int], seconds: float) -> str:
        accuracy, nmi = matched_accuracy(truth, clusters), normalized_mutual_info_score(truth, clusters)
        return f"{accuracy:.3f} / {nmi:.3f} / {len(set(clusters))} in {seconds:.0f} s"

    intents = len({intent for record in data for intent in record.intents})
    return [f"{name} {split}, {intents} intents", cell(found, seconds), cell(*peer("bertopic", file))]


def detection(folder: Path, name: str, tested_on: str, peers: str, *, several: bool = False) -> list[object]:
    (train, _), (test, data) = written(folder, name, "train"), written(folder, tested_on, "test")
    run, seconds = ours(folder, ["train", train, "-o", folder / name], ["predict", folder / name, test])
    lines = [json.loads(line) for line in run.output.split("\n") if line]
    truth = [record.intents for record in data]

    def cell(answers: list[list[str]], seconds: float) -> str:
        matrix = MultiLabelBinarizer().fit([*truth, *answers]).transform
        top_1 = sum(bool(said) and said[0] in true for said, true in zip(answers, truth, strict=True)) / len(truth)
        return (
            f"{f1_score(matrix(truth), matrix(answers), average='micro') if several else top_1:.3f} in {seconds:.0f} s"
        )

    others = ("logistic", "setfit") if several else ("logistic", "setfit", "fasttext")
    return [
        name,
        cell([line["intents"] if several else [line["best"]] for line in lines], seconds),
        *(cell(*peer(it, train, test, several=several)) if it in peers else "not run" for it in others),
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        several = [
            detection(folder, "nlupp-partial", "nlupp-banking", "logistic setfit", several=True),
            detection(folder, "nlupp-banking", "nlupp-banking", "logistic", several=True),
        ]
        single = [
            detection(folder, "banking77-10shot", "banking77", "logistic setfit fasttext"),
            *(detection(folder, it, it, "logistic fasttext") for it in ("banking77", "dstc11-insurance")),
        ]
        clusters = [clustering(folder, "dstc11-insurance", "train"), clustering(folder, "banking77", "test")]
    publish(
        __file__,
        "Beside other tools",
        METHOD,
        table(["Several intents an utterance: micro-F1", "Intentry", "Logistic regression", "SetFit"], several),
        table(["One intent: top-1 accuracy", "Intentry", "Logistic regression", "SetFit", "fastText"], single),
        table(["Clusters, no count given: accuracy / NMI / count", "Intentry", "BERTopic"], clusters),
    )


if __name__ == "__main__":
    main()
