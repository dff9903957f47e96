"""Intentry beside other tools, on the same data in the same run."""

import json
import os
import sys
import tempfile
from pathlib import Path

from sklearn.metrics import accuracy_score, adjusted_rand_score, normalized_mutual_info_score

from benchmarks.harness import ROOT, Run, intentry, measure, publish, records, table
from intentry import Project, Record
from intentry.core.cells import write_csv

HERE = Path(__file__).parent
METHOD = """
The peers live in an environment of their own, made from `benchmarks/peers.txt` unless `INTENTRY_PEERS` names one.
Times are whole processes from a file with no vectors cached: imports, encoding and, for detectors, predicting the test
split. Out-of-scope rows are left out. BERTopic runs with its defaults on the same encoder, its outliers reassigned by
embedding; fastText with 50 epochs, learning rate 1 and word bigrams; logistic regression with C = 10 on the same
encoder. We did not tune the peers, and did tune Intentry on other splits of these sets. SciPy's linkage and icsiboost
stand in their own sections. In a new environment, the first row also bears the peers' one-off compilation.
"""


def peers_python() -> Path:
    folder = Path(os.environ.get("INTENTRY_PEERS", ROOT / ".peers"))
    if not folder.exists():
        measure([sys.executable, "-m", "venv", folder])
        measure([folder / "bin" / "pip", "install", "-q", "-r", HERE / "peers.txt"])
    return folder / "bin" / "python"


def written(folder: Path, name: str, split: str) -> tuple[Path, list[Record]]:
    data = [record for record in records(name, split) if record.intents and record.text.strip()]
    path = folder / f"{name}-{split}.csv"
    write_csv(path, [("text", "labels"), *((" ".join(it.text.split()), it.intents[0]) for it in data)])
    return path, data


def peer(name: str, *files: Path) -> tuple[list[object], float]:
    run = measure([peers_python(), HERE / "peer_runner.py", name, *files])
    return json.loads(run.output.splitlines()[-1]), run.seconds


def ours(folder: Path, *commands: list[object]) -> list[Run]:
    cache = tempfile.mkdtemp(dir=folder)
    return [intentry(*command, INTENTRY_CACHE=cache) for command in commands]


def clustering(folder: Path, name: str, split: str) -> list[object]:
    file, data = written(folder, name, split)
    path, export = folder / f"{name}.intentry", folder / "clusters.jsonl"
    runs = ours(folder, ["import", path, file, "--no-labels"], ["discover", path])
    with Project(path) as project:
        project.export("jsonl", export)
    found = [str(json.loads(line)["cluster"]) for line in export.read_text(encoding="utf-8").splitlines()]
    truth = [record.intents[0] for record in data]
    return [
        f"{name} {split}",
        *(
            f"{normalized_mutual_info_score(truth, it):.3f} / {adjusted_rand_score(truth, it):.3f} in {seconds:.0f} s"
            for it, seconds in ((found, sum(run.seconds for run in runs)), peer("bertopic", file))
        ),
    ]


def detection(folder: Path, name: str) -> list[object]:
    (train, _), (test, data) = written(folder, name, "train"), written(folder, name, "test")
    runs = ours(folder, ["train", train, "-o", folder / "model"], ["predict", folder / "model", test])
    best = [json.loads(line)["best"] for line in runs[1].output.split("\n") if line]
    answers = [(best, sum(run.seconds for run in runs)), peer("logistic", train, test), peer("fasttext", train, test)]
    return [
        name,
        *(
            f"{accuracy_score([record.intents[0] for record in data], said):.3f} in {seconds:.0f} s"
            for said, seconds in answers
        ),
    ]


def main() -> None:
    splits = {"banking77": "test", "clinc150": "test", "hwu64": "test", "dstc11-insurance": "train"}
    with tempfile.TemporaryDirectory() as folder:
        clusters = [clustering(Path(folder), name, split) for name, split in splits.items()]
        detectors = [detection(Path(folder), name) for name in ("banking77", "hwu64", "dstc11-insurance")]
    publish(
        __file__,
        "Beside other tools",
        METHOD,
        table(["NMI / ARI, no count given", "Intentry", "BERTopic"], clusters),
        table(["Top-1 accuracy", "Intentry", "sentence-transformers, logistic regression", "fastText"], detectors),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
