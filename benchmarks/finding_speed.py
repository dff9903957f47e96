"""How long a round of relevance feedback takes on a large log."""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import pool, publish, table
from intentry import Project, Record
from intentry.core.records import Dataset
from intentry.project.exploring.feedback import Query

SIZE = 100_000
METHOD = f"""
`project.feedback.round` on the first {SIZE:,} lines of `pool`, with the project open and its vectors loaded. Each of
ten loops starts from one random utterance and runs ten rounds, marking seven of each ten yes.
"""


def main() -> None:
    times = []
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder) / "pool.intentry", create=True) as project:
        project.import_datasets([Dataset(name="pool", format="text", records=list(map(Record, pool(SIZE))))])
        project.feedback.round(Query(yes=[1]))
        for start in np.random.default_rng(0).integers(1, SIZE, 10).tolist():
            yes, no = [start], []
            for _ in range(10):
                began = time.perf_counter()
                offered = [family.id for family in project.feedback.round(Query(yes=yes, no=no)).families]
                times.append(1000 * (time.perf_counter() - began))
                yes, no = yes + offered[:7], no + offered[7:]
    row = ["200 ms", *(f"{value:.0f} ms" for value in np.percentile(times, [50, 95]))]
    publish(__file__, "Relevance feedback's speed", METHOD, table(["Target", "Median", "95th percentile"], [row]))


if __name__ == "__main__":
    main()
