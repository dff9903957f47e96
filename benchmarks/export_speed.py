"""How long `intentry export` takes for 100,000 labelled utterances, in every format."""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import intentry, pool, publish, table
from intentry.core.cells import write_csv
from intentry.formats import WRITERS

ROWS, INTENTS, TARGET_SECONDS = 100_000, 150, 10


def main(rows: int = ROWS) -> None:
    body = []
    with tempfile.TemporaryDirectory() as scratch:
        log, project = Path(scratch, "log.csv"), Path(scratch, "log.intentry")
        labelled = ((text, f"intent_{number % INTENTS}", number) for number, text in enumerate(pool(rows)))
        write_csv(log, [("text", "intent", "ticket"), *labelled])
        intentry("import", project, log)
        for name, writer in WRITERS.items():
            run = intentry("export", project, "--to", name, "-o", Path(scratch, name + writer.suffix))
            body.append((f"`{name}`", f"under {TARGET_SECONDS} s", f"{run.seconds:.1f} s", f"{run.peak_gb:.2f} GB"))
    results = table(["Format", "Target", "Measured", "Peak memory"], body)
    if rows != ROWS:
        print(results)
        return
    method = (
        f"The first {ROWS:,} lines of `pool`, each given one of {INTENTS} made-up labels and one more column, in a "
        "SQLite project. Wall time of the whole `intentry export` command, one run each. Lex, Watson and CLU write "
        "only as many as their platforms take."
    )
    publish(__file__, "Export speed", method, results)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
