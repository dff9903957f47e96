"""Time and memory of Algorithms 1 and 2, through the command line."""

import tempfile
from pathlib import Path

from benchmarks.harness import DATA, intentry, publish, table

METHODS = ("hcpu-sl", "hcpu-cl", "hcpu-ga", "baseline")


def main() -> None:
    body = []
    with tempfile.TemporaryDirectory() as folder:
        for method in METHODS:
            source, model = DATA / "clinc-overlap" / "train.csv", Path(folder) / method
            run = intentry("train", source, "-o", model, "--method", method, "--encoder", "none")
            body.append([f"`{method}`", f"{run.cpu_seconds:.1f} s, {run.peak_gb:.2f} GB"])
    publish(
        __file__,
        "Training time of the methods of Ryu et al.",
        "`intentry train --encoder none` on all seven domains of `clinc-overlap` (15,000 rows), from the start of "
        "the process to the saved model. CPU time and peak memory.",
        table(["Method", "Measured"], body),
    )


if __name__ == "__main__":
    main()
