"""What training costs at the limit on intents. Run it on a quiet machine."""

import csv
import tempfile
from pathlib import Path

from benchmarks.harness import intentry, pool, publish, table
from intentry.model.examples import MAX_INTENTS

EXAMPLES = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, model = Path(scratch, "examples.csv"), Path(scratch, "model")
        with source.open("w", encoding="utf-8", newline="") as file:
            rows = ((text, f"intent_{row // EXAMPLES}") for row, text in enumerate(pool(EXAMPLES * MAX_INTENTS)))
            csv.writer(file).writerows([("text", "label"), *rows])
        run = intentry("train", source, "-o", model, INTENTRY_CACHE=str(Path(scratch, "cache")))
        size = sum(path.stat().st_size for path in model.iterdir())
    publish(
        __file__,
        "Many intents",
        f"`intentry train` on {MAX_INTENTS:,} intents of {EXAMPLES} examples, encoding included. The examples are "
        "lines of the pool, grouped at random.",
        table(
            ["Wall time", "CPU time", "Peak memory", "The model's folder"],
            [[f"{run.seconds:.0f} s", f"{run.cpu_seconds:.0f} s", f"{run.peak_gb:.2f} GB", f"{size / 1e6:.0f} MB"]],
        ),
    )


if __name__ == "__main__":
    main()
