"""How long `intentry export` takes for 100,000 labelled utterances, in every format."""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import intentry, pool, publish, table
from intentry.core.cells import write_csv
from intentry.formats import WRITERS

ROWS, INTENTS = 100_000, 150


def main(rows: int = ROWS) -> None:
    body = []
    with tempfile.TemporaryDirectory() as scratch:
        log, project = Path(scratch, "log.csv"), Path(scratch, "log.intentry")
        labelled = ((text, f"intent_{number % INTENTS}", number) for number, text in enumerate(pool(rows)))
        write_csv(log, [("text", "intent", "ticket"), *labelled])
        intentry("import", project, log)
        for name, writer in WRITERS.items():
            run = intentry("export", project, "--to", name, "-o", Path(scratch, name + writer.suffix))
            body.append((run.seconds, name, run.peak_gb))
    results = table(
        ["Format", "Seconds", "Peak GB"],
        (
            (f"The {which}: `{name}`", f"{seconds:.1f}", f"{peak:.2f}")
            for which, (seconds, name, peak) in (("quickest", min(body)), ("slowest", max(body)))
        ),
    )
    if rows != ROWS:
        print(results)
        return
    method = (
        f"The first {ROWS:,} lines of `pool`, each given one of {INTENTS} made-up labels and one more column, in a "
        "SQLite project. Wall time of the whole `intentry export` command, in every format."
    )
    publish(__file__, "Export speed", method, results)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
