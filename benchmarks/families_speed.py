"""How fast text is preprocessed, and that the time grows in line with the amount."""

import sys
import time

from benchmarks.harness import pool, publish, table
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


def main(largest: int | None = None) -> None:
    texts = pool(largest)
    body = []
    for size in (len(texts) // 16, len(texts) // 4, len(texts)):
        preprocessor = Preprocessor.from_settings(TextSettings())
        start = time.process_time()
        for text in texts[:size]:
            preprocessor.process(text)
        seconds = time.process_time() - start
        body.append([f"{size:,}", f"{seconds:.1f}", f"{size / seconds:,.0f}"])
    publish(
        __file__,
        "Preprocessing speed",
        "Normalisation, entities and features for the first lines of `pool`, all distinct, in CPU time on one core. "
        "Each row starts with a new preprocessor, whose grammars take a few thousand utterances to warm up.",
        table(["Utterances", "Seconds", "Utterances a second"], body),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
