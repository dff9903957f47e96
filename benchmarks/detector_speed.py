"""What the default detector costs to train, keep and load. Run it on a quiet machine."""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import DATA, intentry, measure, publish, rows, table
from intentry.core.files import cache_folder
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import ENGLISH_ENCODER, load_encoder
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

FIRST_ANSWER = """
import sys, time
start = time.perf_counter()
from intentry import Detector
Detector.load(sys.argv[1]).predict(["my card has not arrived"])
print(time.perf_counter() - start)
"""


def warm_cache(name: str) -> None:
    processed = Preprocessor.from_settings(TextSettings()).process_all(row["text"] for row in rows(name, "train"))
    cached_vectors(load_encoder(ENGLISH_ENCODER), [utterance.cleaned for utterance in processed], cache_folder())


def main() -> None:
    body = []
    with tempfile.TemporaryDirectory() as scratch:

        def train(name: str, cache: Path, setting: str, target: str) -> None:
            run = intentry("train", DATA / name / "train.csv", "-o", Path(scratch, name), INTENTRY_CACHE=str(cache))
            body.append([f"Train {name}, {setting}", f"{run.seconds:.0f} s, {run.peak_gb:.1f} GB", target])

        train("banking77", Path(scratch, "cache"), "encoding included", "120 s")
        train("banking77", Path(scratch, "cache"), "vectors cached", "30 s")
        for name, target in [("clinc150", "60 s"), ("multidogo", "4 GB")]:
            warm_cache(name)
            train(name, cache_folder(), "vectors cached", target)

        model = Path(scratch, "banking77")
        size = sum(path.stat().st_size for path in model.iterdir())
        seconds = float(measure([sys.executable, "-c", FIRST_ANSWER, model]).output)
        body.append(["The banking77 model's folder", f"{size / 1e6:.0f} MB", "60 MB"])
        body.append(["Import, load it and answer once", f"{seconds:.1f} s", "2 s"])

    publish(
        __file__,
        "The default detector's cost",
        "Wall time and peak memory of `intentry train`, from the file to the saved model.",
        table(["What", "Measured", "Target, at most"], body),
    )


if __name__ == "__main__":
    main()
