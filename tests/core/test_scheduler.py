"""Against a real scheduler and real workers, each a process of its own on loopback."""

import itertools
import operator
import os
import socket
import subprocess
import sys
from functools import partial
from itertools import islice, product

import numpy as np
import pytest

from benchmarks.dask_processes import dask_processes
from intentry.core import scheduler
from intentry.core.errors import InputError, UnavailableError
from intentry.core.partitions import map_partitions
from intentry.core.progress import Reporter, reporting_to
from intentry.core.records import Record
from intentry.core.scheduler import on_scheduler
from intentry.model.detector import Detector
from intentry.text.encoders import cache
from intentry.text.encoders.loading import load_encoder
from intentry.text.settings import TextSettings

PATIENCE = 120
TEXTS = [
    " ".join(words)
    for words in product(
        ["uh", "hi,", "please"], ["pay", "close", "move"], ["my bill", "the account"], ["", "on 3 May"]
    )
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_processes(tmp_path_factory.mktemp("dask"), workers=2) as processes:
        yield processes


@pytest.fixture(scope="module")
def detector(encoder):
    records = [Record(text, (text.split()[1],)) for text in TEXTS]
    return Detector.train(records, method="baseline", encoder=encoder.name, text_settings=TextSettings())


def test_results_come_in_order_from_the_workers_and_input_is_read_only_as_needed(cluster):
    def where(numbers):
        return numbers, os.getpid()

    endless = itertools.count()
    with on_scheduler(cluster.address, patience=PATIENCE):
        results = list(islice(map_partitions(where, endless, 2), 30))
    assert [number for numbers, _ in results for number in numbers] == list(range(60))
    assert {process for _, process in results} <= {worker.pid for worker in cluster.workers}
    assert next(endless) <= 60 + 2 * 6
    assert list(map_partitions(sum, range(4), 2)) == [1, 5]  # and afterwards, work is local again


def test_each_worker_unpacks_the_work_once(cluster):
    class Counting:
        calls = 0

        def __call__(self, _):
            self.calls += 1
            return self.calls

    with on_scheduler(cluster.address, patience=PATIENCE):
        assert list(map_partitions(Counting(), range(30), 1)).count(1) <= 2


def test_an_error_in_the_work_arrives_as_it_is_and_logs_no_utterance(cluster):
    with on_scheduler(cluster.address, patience=PATIENCE), pytest.raises(IndexError):
        list(map_partitions(operator.itemgetter(5), ["zebra"], 1))
    assert "IndexError" in cluster.log.read_text()
    assert "zebra" not in cluster.log.read_text()


def test_an_encoder_that_a_worker_lacks_is_named(cluster):
    class Elsewhere:
        def __reduce__(self):
            return load_encoder, ("/no/such/encoder",)

    with on_scheduler(cluster.address, patience=PATIENCE), pytest.raises(UnavailableError, match="no folder /no/such"):
        list(map_partitions(partial(print, Elsewhere()), ["a"], 1))


def test_workers_of_another_version_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(scheduler, "_VERSION", "99")
    with pytest.raises(UnavailableError, match="Install version 99"), on_scheduler(cluster.address, patience=PATIENCE):
        pass


def test_preprocessing_encoding_and_prediction_equal_a_local_run_though_a_worker_is_killed(
    cluster, detector, encoder, monkeypatch
):
    class KillsAWorker(Reporter):
        def update(self, step, done, total):
            if step == "Encoding" and done >= 8:
                cluster.workers[0].kill()

    def everything():
        return (
            detector.batch_encoder.preprocessor.process_all(TEXTS),
            cache.cached_vectors(encoder, TEXTS, None),
            detector.predict(TEXTS),
        )

    monkeypatch.setattr("intentry.text.encoders.cache._SHARD_SIZE", 2)
    monkeypatch.setattr("intentry.model.detector.PARTITION", 4)
    processed, vectors, predictions = everything()
    with on_scheduler(cluster.address, patience=PATIENCE), reporting_to(KillsAWorker()):
        remote_processed, remote_vectors, remote_predictions = everything()
    assert cluster.workers[0].wait() != 0
    assert remote_processed == processed
    assert np.array_equal(remote_vectors, vectors)
    assert remote_predictions == predictions


def test_losing_every_worker_and_then_the_scheduler_are_errors_not_hangs(tmp_path):
    with dask_processes(tmp_path, workers=1) as cluster, on_scheduler(cluster.address, patience=3):
        results = map_partitions(sum, itertools.count(), 1)
        assert next(results) == 0
        cluster.workers[0].kill()
        with pytest.raises(UnavailableError, match=r"no worker for 3 s. Start some with `dask worker tcp://"):
            list(results)
        cluster.scheduler.kill()
        with pytest.raises(UnavailableError, match=r"connection .* was lost"):
            list(map_partitions(sum, range(9), 1))


def test_an_address_where_nothing_answers_is_an_error():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # taken, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(UnavailableError, match="No Dask scheduler answered"), on_scheduler(address, patience=0.3):
            pass


@pytest.mark.parametrize("address", ["", "gopher://127.0.0.1:1", "tcp://127.0.0.1:port", "127.0.0.1"])
def test_a_malformed_address_is_an_error(address):
    with pytest.raises(InputError, match=r"tcp://10.0.0.5:8786"), on_scheduler(address, patience=1):
        pass


def test_dask_is_imported_only_when_asked_for():
    script = "import sys, intentry.core.scheduler; print('distributed' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
