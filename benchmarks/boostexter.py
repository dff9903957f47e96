"""BoosTexter's accuracy and training time, beside icsiboost's if that is on PATH."""

import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.harness import publish, records, table
from intentry import Detector, Record
from intentry.text.settings import TextSettings

ROUNDS = 1000


@dataclass(frozen=True)
class Result:
    accuracy: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.accuracy:.3f} in {self.seconds:.1f} s"


REFERENCE = {"banking77": Result(0.864, 190), "hwu64": Result(0.826, 131), "dstc11-insurance": Result(0.842, 12)}


def top_1(answers: Sequence[str], test: Sequence[Record]) -> float:
    return float(np.mean([answer in record.intents for answer, record in zip(answers, test, strict=True)]))


def ours(train: Sequence[Record], test: Sequence[Record]) -> Result:
    start = time.process_time()
    detector = Detector.train(train, method="boostexter", options={"rounds": ROUNDS}, text_settings=TextSettings())
    seconds = time.process_time() - start
    return Result(top_1([each.best for each in detector.predict(record.text for record in test)], test), seconds)


def icsiboost(program: str, train: Sequence[Record], test: Sequence[Record]) -> Result:
    intents = sorted({intent for record in train for intent in record.intents})

    def lines(part: Sequence[Record]) -> str:
        # Commas and full stops are its syntax.
        texts = (" ".join(re.findall(r"[\w']+", record.text.lower())) for record in part)
        labels = (" ".join(f"c{intents.index(intent)}" for intent in record.intents) for record in part)
        return "".join(f"{text}, {label}.\n" for text, label in zip(texts, labels, strict=True))

    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder) / "set"
        classes = ", ".join(f"c{number}" for number in range(len(intents)))
        stem.with_suffix(".names").write_text(f"{classes}.\ntext: text.\n")
        stem.with_suffix(".data").write_text(lines(train), encoding="utf-8")
        command = [program, "-S", stem, "-N", "ngram", "-W", "3"]
        start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run([*command, "-n", str(ROUNDS)], check=True, capture_output=True)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start
        output = subprocess.check_output([*command, "-C"], input=lines(test), text=True)
    scores = np.loadtxt(output.splitlines())[:, len(intents) :]  # each line has the truth, then the scores
    return Result(top_1([intents[best] for best in scores.argmax(axis=1)], test), seconds)


def main() -> None:
    program, body = shutil.which("icsiboost"), []
    warm_up = records("dstc11-insurance", "train")[:50]
    ours(warm_up, warm_up)
    for name, reference in REFERENCE.items():
        train, test = records(name, "train"), records(name, "test")
        beside = [icsiboost(program, train, test)] if program else []
        body.append([f"`{name}`", reference, ours(train, test), *beside])
    publish(
        __file__,
        "BoosTexter",
        f"Top-1 accuracy on the test split after {ROUNDS:,} rounds, and CPU time on one core. Ours covers all of "
        "`Detector.train`, preprocessing included, once numba has compiled the loop. The reference figures of "
        "icsiboost, the open implementation, were measured beforehand. Where it is on `PATH`, the script runs it too.",
        table(["Set", "icsiboost, reference", "Intentry", *["icsiboost, this run"] * bool(program)], body),
    )


if __name__ == "__main__":
    main()
