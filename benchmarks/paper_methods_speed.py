"""Time and memory of Algorithms 1 and 2, through the command line."""

import tempfile
from pathlib import Path

from benchmarks.harness import DATA, intentry, publish, table

TARGETS = {"hcpu-sl": "60 s, 2 GB", "hcpu-cl": "", "hcpu-ga": "", "baseline": ""}


def main() -> None:
    body = []
    with tempfile.TemporaryDirectory() as folder:
        for method, target in TARGETS.items():
            source, model = DATA / "clinc-overlap" / "train.csv", Path(folder) / method
            run = intentry("train", source, "-o", model, "--method", method, "--encoder", "none")
            body.append([f"`{method}`", target, f"{run.seconds:.1f} s, {run.peak_gb:.2f} GB"])
    publish(
        __file__,
        "Training time of the methods of Ryu et al.",
        "`intentry train --encoder none` on all seven domains of `clinc-overlap` (15,000 rows), from the start of "
        "the process to the saved model. Wall time and peak memory.",
        table(["Method", "Target", "Measured"], body),
    )


if __name__ == "__main__":
    main()
