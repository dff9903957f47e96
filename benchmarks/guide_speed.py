"""How long the annotation guide takes to write."""

import tempfile
from pathlib import Path

from benchmarks.harness import DATA, intentry, publish, table


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project, cache = folder / "banking77.db", {"INTENTRY_CACHE": str(folder / "cache")}
        intentry("import", project, DATA / "banking77" / "train.csv", **cache)
        runs = {
            "First time, encoding every utterance": ["-o", folder / "guide.html"],
            "Again, as HTML": ["-o", folder / "guide.html"],
            "Again, as Word": ["-o", folder / "guide.docx"],
        }
        body = [(title, f"{intentry('guide', project, *flags, **cache).seconds:.1f}") for title, flags in runs.items()]
    publish(
        __file__,
        "Writing the guide",
        "The whole `intentry guide` command on the train split of `banking77`.",
        table(["Run", "Seconds"], body),
    )


if __name__ == "__main__":
    main()
