"""How fast a detector answers, beside version 0.1.0. Run it on a quiet machine."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import DATA, first_release, intentry, measure, publish, records, table

ROUNDS = 3
# It must run on both versions. Each way of asking has texts of its own, so that none gains from another's caches.
TIMING = """
import json, statistics, sys, time
from intentry import Detector
detector, texts = Detector.load(sys.argv[1]), json.load(open(sys.argv[2]))
def milliseconds(batch):
    start = time.process_time()
    detector.predict(batch)
    return 1000 * (time.process_time() - start) / len(batch)
milliseconds(texts[4::63])
bulk, few = milliseconds(texts[0::3]), texts[1::9]
tens = statistics.mean(milliseconds(few[at : at + 10]) for at in range(0, len(few), 10))
print(json.dumps([bulk, tens, statistics.median(milliseconds([text]) for text in texts[2::12])]))
"""


def timings(models: dict[Path, dict[str, str]], texts: Path, rounds: int = ROUNDS) -> list[list[float]]:
    """For each model and its environment. They take turns, so that a busy moment slows both."""
    runs = {model: [] for model in models}
    for _ in range(rounds):
        for model, environment in models.items():
            run = measure([sys.executable, "-c", TIMING, model, texts], OMP_NUM_THREADS="1", **environment)
            runs[model].append(json.loads(run.output))
    return [list(map(median, zip(*each, strict=True))) for each in runs.values()]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        texts = scratch / "texts.json"
        texts.write_text(json.dumps([record.text for record in records("banking77", "test")]))
        models = {scratch / "then": first_release(scratch), scratch / "now": {}}
        for model, environment in models.items():
            intentry("train", DATA / "banking77" / "train.csv", "-o", model, **environment)
        then, now = timings(models, texts)
    ways = ["In bulk", "Ten at a time", "One at a time, median"]
    publish(
        __file__,
        "Predicting",
        "Milliseconds of one core for each `banking77` test utterance, in `Detector.predict`. Each version trains its "
        f"own model on the train split. The figures are medians of {ROUNDS} runs.",
        table(
            ["Asked", "0.1.0", "Now", "Times as fast"],
            [
                [way, f"{old:.2f}", f"{new:.2f}", f"{old / new:.1f}"]
                for way, old, new in zip(ways, then, now, strict=True)
            ],
        ),
    )


if __name__ == "__main__":
    main()
