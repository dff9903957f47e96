"""`intentry serve` on one core: beside version 0.1.0, with a log, and across ten releases."""

import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from itertools import cycle, takewhile
from pathlib import Path

import numpy as np
import psutil

from benchmarks.harness import INTENTRY, first_release, intentry, publish, records, table
from intentry import Detector
from intentry.core.files import cache_folder
from intentry.core.partitions import partitions
from intentry.model import folder

CLIENTS, ROUNDS, RELEASES = 20, 4, 10
OLD, NEW, LOGGING = "0.1.0", "This version", "This version, with `--log`"
LOADS = [(1, 1, 75), (CLIENTS, 1, 200), (1, 100, 100)]
"""Clients, texts a request, and texts a round."""


@dataclass
class Server:
    address: str
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def health(self) -> dict:
        with closing(HTTPConnection(self.address, timeout=60)) as connection:
            connection.request("GET", "/health")
            return json.load(connection.getresponse())

    def converse(self, requests: Iterable[Sequence[str]]) -> Iterator[tuple[float, list[dict] | None]]:
        """For each request, the milliseconds that it took, and its answers unless it failed."""
        with closing(HTTPConnection(self.address, timeout=60)) as connection:
            for texts in requests:
                body = json.dumps({"texts": texts} if len(texts) > 1 else {"text": texts[0]}).encode()
                start = time.perf_counter()
                connection.request("POST", "/predict", body)
                response = connection.getresponse()
                answer = json.load(response)
                answers = answer if len(texts) > 1 else [answer]
                yield 1000 * (time.perf_counter() - start), answers if response.status == 200 else None


@dataclass
class Tally:
    milliseconds: list[float] = field(default_factory=list)
    texts: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    errors: int = 0

    def measure(self, server: Server, requests: Sequence[Sequence[str]], clients: int) -> None:
        start, cpu_start = time.perf_counter(), server.cpu_seconds()
        with ThreadPoolExecutor(clients) as pool:
            for share in pool.map(list, (server.converse(requests[at::clients]) for at in range(clients))):
                self.milliseconds += [taken for taken, _ in share]
                self.errors += sum(answers is None for _, answers in share)
        self.seconds += time.perf_counter() - start
        time.sleep(0.3)  # the log's last lines count too
        self.cpu_seconds += server.cpu_seconds() - cpu_start
        self.texts += sum(map(len, requests))

    def cells(self) -> list[object]:
        times = [*np.percentile(self.milliseconds, [50, 99]), 1000 * self.cpu_seconds / self.texts]
        return [*(f"{value:.1f} ms" for value in times), round(self.texts / self.seconds), self.errors]


@contextmanager
def served(*arguments: object, **environment: str) -> Iterator[Server]:
    with subprocess.Popen(
        [INTENTRY, "serve", *map(str, arguments), "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | environment | {"OMP_NUM_THREADS": "1"},
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
    ) as server:
        try:
            yield Server(server.stdout.readline().strip().rpartition("//")[2], psutil.Process(server.pid))
        finally:
            server.terminate()


def speeds(servers: dict[str, Server], texts: Sequence[str]) -> list[str]:
    """The servers take turns, so that a busy moment of the machine falls on all alike."""
    tallies = {(load, name): Tally() for load in LOADS for name in servers}
    fresh = cycle(texts)
    for _ in range(ROUNDS):
        for clients, batch, size in LOADS:
            requests = list(partitions([next(fresh) for _ in range(size)], batch))
            for name, server in servers.items():
                tallies[(clients, batch, size), name].measure(server, requests, clients)
    one, many = ({name: tallies[load, name] for name in servers} for load in LOADS[:2])
    latency = np.median(one[NEW].milliseconds) / np.median(one[OLD].milliseconds)
    header = ["Clients", "Texts a request", "Server", "Median", "99th percentile", "CPU a text", "Texts a second"]
    return [
        table([*header, "Errors"], [[*load[:2], name, *it.cells()] for (load, name), it in tallies.items()]),
        f"One client waits {latency:.2f} times as long as with 0.1.0, and twenty get "
        f"{many[OLD].seconds / many[NEW].seconds:.1f} times the throughput. "
        f"The log costs {1 - many[NEW].seconds / many[LOGGING].seconds:.0%} of that.",
    ]


def across_releases(server: Server, target: Path, models: Sequence[Path], texts: Sequence[str]) -> str:
    def converse(client: int) -> list[list[dict] | None]:
        pairs = takewhile(lambda _: not done, partitions(cycle(texts[client::CLIENTS]), 2))
        return [answers for _, answers in server.converse(pairs)]

    def is_of_one_model(answers: list[dict]) -> bool:
        return all({"id": it["id"]} | expected[answers[0]["model"], it["text"]] == it for it in answers)

    predictions = (it for model in models for it in Detector.load(model).predict(texts))
    expected = {(it.model, it.text): json.loads(json.dumps(it.to_dict())) for it in predictions}
    done, delays = False, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = pool.map(converse, range(CLIENTS))
        try:
            for number, model in zip(range(1, RELEASES + 1), cycle(models)):
                folder.release(target, folder.files_in(model), number=number, run=number, project="benchmark")
                start = time.perf_counter()
                while server.health()["release"] != number:
                    assert time.perf_counter() < start + 60, "The server did not follow the release."
                    time.sleep(0.05)
                delays.append(time.perf_counter() - start)
                time.sleep(0.5)
        finally:
            done = True
        heard = [answers for share in shares for answers in share]
    mixed = sum(not is_of_one_model(answers) for answers in heard if answers)
    return (
        f"Across {RELEASES} releases of two models in turn, {CLIENTS} clients sent {len(heard):,} requests of two "
        f"texts. Failed: {heard.count(None)}. Not exactly what the one model that they named answers: {mixed}. "
        f"A release took over after a median of {np.median(delays):.1f} s."
    )


def main() -> None:
    train, texts = records("banking77", "train")[::5], [it.text for it in records("banking77", "test")]
    np.random.default_rng(0).shuffle(texts)
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        scratch, old = Path(name), first_release(Path(name))
        with (scratch / "train.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "labels"), *((it.text, *it.intents) for it in train)])
        intentry("train", scratch / "train.csv", "-o", scratch / "old", **old)
        Detector.train(train[::4], cache=cache_folder()).save(scratch / "other")
        detector = Detector.train(train, cache=cache_folder())
        detector.save(scratch / "new")
        detector.save(scratch / "live")
        servers = {
            OLD: stack.enter_context(served(scratch / "old", **old)),
            NEW: stack.enter_context(served(scratch / "new")),
            LOGGING: stack.enter_context(served(scratch / "live", "--log", scratch / "log")),
        }
        tables = speeds(servers, texts)
        models = [scratch / "other", scratch / "new"]
        releases = across_releases(servers[LOGGING], scratch / "live", models, texts[:200])
    publish(
        __file__,
        "Serving",
        "`intentry serve`, pinned to one core. Each version serves its own default model, trained on a fifth of "
        "`banking77`. Clients on the same machine send test utterances over kept connections, each waiting for one "
        "answer before it asks again.",
        *tables,
        releases,
    )


if __name__ == "__main__":
    main()
