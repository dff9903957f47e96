"""Runs `map_partitions` on a Dask cluster that is already up."""

import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any

from intentry.core.errors import InputError, UnavailableError
from intentry.core.extras import import_extra
from intentry.core.partitions import mapping_with
from intentry.core.progress import note
from intentry.core.wording import counted

_VERSION = metadata.version("intentry")
_IN_FLIGHT_PER_THREAD = 3  # enough that no worker waits for the client; the rest of the input stays unread
_PARCELS_KEPT = 2  # a worker may serve two commands at once, and a parcel may hold a whole detector

_unpacked: dict[str, Any] = {}
_unpacking = threading.Lock()


@contextmanager
def on_scheduler(address: str, *, patience: float = 20) -> Iterator[None]:
    """Within the block, preprocessing, encoding and prediction run on the workers of the Dask scheduler at `address`.

    Results are those of a local run, in the same order, and survive the loss of any worker but the last.
    `patience` is how many seconds to wait for the scheduler, or for a worker while there is none.
    """
    distributed = import_extra("distributed", extra="dask", needed_for="--scheduler")
    example = "Give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError(f"The scheduler's address is empty. {example}")
    try:
        client = distributed.Client(address, timeout=patience, set_as_default=False, name="intentry")
    except (ValueError, RuntimeError, TypeError, OverflowError) as error:
        raise InputError(f"Cannot use {address!r} as a scheduler's address ({error}). {example}") from error
    except OSError as error:
        raise UnavailableError(
            f"No Dask scheduler answered at {address} within {patience:g} s. "
            "Check the address and that it is running, or leave out --scheduler to work on this machine."
        ) from error
    try:
        cluster = _Cluster(client, address, patience)
        cluster.check()
        with mapping_with(cluster.map):
            yield
    finally:
        client.close()


@dataclass(frozen=True)
class _Cluster:
    client: Any
    address: str
    patience: float

    def check(self) -> None:
        with self._explaining_faults():
            threads = self._threads()
            versions = self.client.run(metadata.version, "intentry", on_error="return")
            try:
                versions["the scheduler"] = self.client.run_on_scheduler(metadata.version, "intentry")
            except metadata.PackageNotFoundError as error:
                versions["the scheduler"] = error
        for machine, version in versions.items():
            _require_version(machine, version if isinstance(version, str) else None, _VERSION)
        note(f"Working on {counted(len(versions) - 1, 'Dask worker')} with {counted(threads, 'thread')}.")

    def map(self, work: Callable[[Any], Any], partitions: Iterable[Any]) -> Iterator[Any]:
        pending: deque[Any] = deque()
        parcel = None
        for partition in partitions:
            parcel = parcel or self._send(work)
            with self._explaining_faults():
                pending.append(self.client.submit(_run, parcel, _Partition(partition), pure=False))
                room = _IN_FLIGHT_PER_THREAD * self._threads()
            while len(pending) >= room:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _send(self, work: Callable[[Any], Any]) -> Any:
        import dask.config
        from distributed.protocol import serialize_bytes

        # A task, not scattered data: the scheduler keeps a task, and can run it again if its workers die.
        with self._explaining_faults(), dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            return self.client.submit(_Parcel, serialize_bytes(work), _VERSION, uuid.uuid4().hex, pure=False)

    def _result(self, future: Any) -> Any:
        with self._explaining_faults():
            while True:
                try:
                    return future.result(timeout=1)
                except TimeoutError:
                    if future.status == "error":  # the work's own
                        raise
                    self._threads()

    def _threads(self) -> int:
        """How many the workers have between them, once there are any."""
        deadline = time.monotonic() + self.patience
        while not (threads := sum(self.client.nthreads().values())):
            if time.monotonic() > deadline:
                raise UnavailableError(
                    f"The Dask scheduler at {self.address} has had no worker for {self.patience:g} s. "
                    f"Start some with `dask worker {self.address}`, then run the command again."
                )
            time.sleep(0.1)
        return int(threads)

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            yield
        except KilledWorker as error:
            raise UnavailableError(
                "Several Dask workers in a row died on the same partition, most likely for lack of memory. "
                "See their logs, raise their --memory-limit, and run the command again."
            ) from error
        except Exception as error:
            # Dask reports a lost connection in many ways, some of them a bare Exception.
            if self.client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise UnavailableError(
                f"The connection to the Dask scheduler at {self.address} was lost. "
                "Run the command again once it is back."
            ) from error


@dataclass(frozen=True)
class _Parcel:
    """The work as Dask serialised it. Each worker unpacks it once, inside a task, so that a failure reaches us."""

    packed: bytes = field(repr=False)
    version: str
    key: str

    def unpack(self) -> Any:
        from distributed import get_worker
        from distributed.protocol import deserialize_bytes

        _require_version(get_worker().address, _VERSION, self.version)  # it may have joined since the check
        # Kept by key and not on the parcel, since Dask may drop a worker's copy of that and fetch another.
        with _unpacking:
            if self.key not in _unpacked:
                _unpacked[self.key] = deserialize_bytes(self.packed)
                if len(_unpacked) > _PARCELS_KEPT:
                    del _unpacked[next(iter(_unpacked))]
            return _unpacked[self.key]


class _Partition:
    """Opaque to Dask, which would search a list for its keys, and log it if the task failed."""

    def __init__(self, items: Any) -> None:
        self.items = items


def _run(parcel: _Parcel, partition: _Partition) -> Any:
    return parcel.unpack()(partition.items)


def _require_version(machine: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        raise UnavailableError(
            f"On {machine}, Intentry is {f'version {found}' if found else 'not installed'}. "
            f"Install version {wanted} with the 'dask' extra on the scheduler and on every worker."
        )
