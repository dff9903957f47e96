"""The latency of `intentry serve` on one core, for one client and for twenty."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from benchmarks.harness import publish, records, table
from intentry import Detector
from intentry.core.files import cache_folder
from intentry.model.prediction import Prediction

REQUESTS = 1000


@contextmanager
def served(model: Path) -> Iterator[str]:
    command = [Path(sys.executable).with_name("intentry"), "serve", model, "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
    ) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def load(url: str, expected: Sequence[Prediction], clients: int, batch: int) -> list[object]:
    def converse(mine: Sequence[Prediction]) -> list[tuple[float, bool]]:
        results = []
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            for first in range(0, len(mine), batch):
                answers = [prediction.to_dict() for prediction in mine[first : first + batch]]
                texts = [answer["text"] for answer in answers]
                start = time.perf_counter()
                response = client.post("/predict", json={"texts": texts} if batch > 1 else {"text": texts[0]})
                is_right = response.is_success and response.json() == (answers if batch > 1 else answers[0])
                results.append((1000 * (time.perf_counter() - start), is_right))
        return results

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(converse, (expected[client::clients] for client in range(clients)))
        milliseconds, right = zip(*(result for share in shares for result in share), strict=True)
    median, slow = (f"{value:.1f} ms" for value in np.percentile(milliseconds, [50, 99]))
    return [clients, batch, median, slow, round(len(expected) / (time.perf_counter() - start)), right.count(False)]


def main() -> None:
    detector = Detector.train(records("banking77", "train"), cache=cache_folder())
    expected = detector.predict(record.text for record in records("banking77", "test")[::3][:REQUESTS])
    with tempfile.TemporaryDirectory() as folder:
        detector.save(Path(folder) / "model")
        with served(Path(folder) / "model") as url:
            body = [load(url, expected, clients, batch) for clients, batch in ((1, 1), (20, 1), (1, 100))]
    publish(
        __file__,
        "Serving",
        "`intentry serve`, pinned to one core, with the default model of `banking77`. Clients on the same machine "
        f"send {REQUESTS:,} test utterances over kept connections, each waiting for one answer before it asks again. "
        "An error is any answer that differs from `Detector.predict`'s. The targets are a median under 25 ms for one "
        "client, and no error with twenty.",
        table(["Clients", "Texts a request", "Median", "99th percentile", "Texts a second", "Errors"], body),
    )


if __name__ == "__main__":
    main()
