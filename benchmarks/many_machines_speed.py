"""What a million utterances cost, on one machine and through a Dask scheduler. An argument sets the sample's size."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.dask_processes import DaskProcesses, dask_processes
from benchmarks.harness import pool, publish, records, table
from intentry import Detector
from intentry.core.files import cache_folder
from intentry.core.scheduler import on_scheduler
from intentry.text.encoders.cache import cached_vectors

LINES = 8192
WORKERS = 2


def cpu_seconds(cluster: DaskProcesses) -> np.ndarray:
    """So far, of the workers, the scheduler and this process."""
    groups = cluster.workers, [cluster.scheduler], [psutil.Process()]
    return np.array([sum(sum(psutil.Process(each.pid).cpu_times()[:2]) for each in group) for group in groups])


def compare(stage: Callable[[Sequence[str]], Any], texts: Sequence[str], cluster: DaskProcesses) -> list[object]:
    minutes_per_million = 1e6 / len(texts) / 60
    start = time.process_time()
    local = stage(texts)
    local_cpu = time.process_time() - start
    with on_scheduler(cluster.address):
        before, start = cpu_seconds(cluster), time.perf_counter()
        remote = stage(texts)
        wall, cpu = time.perf_counter() - start, cpu_seconds(cluster) - before
    same = np.array_equal(local, remote) if isinstance(local, np.ndarray) else local == remote
    costs = (f"{seconds * minutes_per_million:.2f}" for seconds in (local_cpu, *cpu, wall))
    return [*costs, f"{cpu[0] / cpu[1:].max():.0f}", "yes" if same else "**no**"]


def main(lines: int) -> None:
    texts, detector = pool(lines), Detector.train(records("banking77", "train"), cache=cache_folder())
    stages: dict[str, Callable[[Sequence[str]], Any]] = {
        "Preprocessing": detector.batch_encoder.preprocessor.process_all,
        "Encoding": lambda texts: cached_vectors(detector.batch_encoder.encoder, texts, None),
        "`predict`, both included": detector.predict,
    }
    with tempfile.TemporaryDirectory() as folder, dask_processes(Path(folder), WORKERS) as cluster:
        with on_scheduler(cluster.address):
            detector.predict(texts[:2000])  # each worker imports the package and loads the encoder
        body = [[name, *compare(stage, texts, cluster)] for name, stage in stages.items()]
        memory = max(psutil.Process(worker.pid).memory_info().rss for worker in cluster.workers) / 1e9
    publish(
        __file__,
        "Many machines",
        f"Minutes per million utterances, scaled from the first {lines:,} lines of `pool`, with the default model of "
        f"`banking77` and no cached vectors. The scheduler and {WORKERS} one-thread workers are processes on this one "
        "machine, so no network is measured. *Workers fed* is the workers' CPU time over the client's or the "
        "scheduler's, whichever is more: an estimate of how many one command can keep busy. "
        f"A worker ended at {memory:.2f} GB.",
        table(
            ["Stage", "Local CPU", "Workers' CPU", "Scheduler's", "Client's", "Wall", "Workers fed", "Same results"],
            body,
        ),
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else LINES)
