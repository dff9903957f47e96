"""A Dask scheduler and its workers as separate processes, all on loopback, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from distributed import Client

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_START_SECONDS = 120


@dataclass(frozen=True)
class DaskProcesses:
    address: str
    scheduler: subprocess.Popen[bytes]
    workers: list[subprocess.Popen[bytes]]
    log: Path


@contextmanager
def dask_processes(folder: Path, workers: int) -> Iterator[DaskProcesses]:
    """Each worker has one thread and no nanny, so one that is killed stays dead."""
    log, card = folder / "dask.log", folder / "scheduler.json"
    environment = os.environ | {"OMP_NUM_THREADS": "1", "DASK_TEMPORARY_DIRECTORY": str(folder)}
    with ExitStack() as stack:
        output = stack.enter_context(log.open("ab"))

        def start(*arguments: object) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output, env=environment))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", 0, "--scheduler-file", card)
        deadline = time.monotonic() + _START_SECONDS
        while not (card.exists() and card.read_text().endswith("}")):
            if scheduler.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The scheduler did not start:\n{log.read_text()}")
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        started = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(workers)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=_START_SECONDS)
        yield DaskProcesses(address, scheduler, started, log)
