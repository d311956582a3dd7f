"""Where tasks run: in this process, on every core, or on a Dask cluster."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from indexer.errors import DiscoveryError, import_extra

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Any, Item], Result]

# Fewer batches than this finish before a pool of processes would have started.
_BATCHES_WORTH_A_POOL = 6
# Batches waiting per worker: enough to keep it busy, few enough to bound memory.
_QUEUED_PER_WORKER = 3

_WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # Loky would take one large description for a leak, and restart the worker with a warning.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}

_shared_in_worker: Any = None


class Workers(Protocol):
    """Runs `task(shared, batch)` for each batch, and yields results as they finish."""

    def run(
        self, task: Task[Item, Result], shared: Any, batches: Iterable[Item]
    ) -> Iterator[Result]:
        """`shared` travels to each worker once; batches are drawn only as they are needed."""


class LocalWorkers:
    """Processes on this machine."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs

    def run(
        self, task: Task[Item, Result], shared: Any, batches: Iterable[Item]
    ) -> Iterator[Result]:
        batches = iter(batches)
        first = list(islice(batches, _BATCHES_WORTH_A_POOL))
        if self._jobs == 1 or len(first) < _BATCHES_WORTH_A_POOL:
            yield from (task(shared, batch) for batch in chain(first, batches))
            return
        import loky  # Unlike multiprocessing, it does not import the caller's script again.

        jobs = self._jobs or loky.cpu_count()
        pool = loky.ProcessPoolExecutor(
            jobs,
            initializer=_start_worker,
            initargs=(shared, os.getpid()),
            env=_WORKER_ENVIRONMENT,
        )
        try:
            submitted = (pool.submit(_call, task, batch) for batch in chain(first, batches))
            yield from _results(submitted, jobs, lambda s: wait(s, None, FIRST_COMPLETED).done)
        except BrokenExecutor as error:
            raise DiscoveryError(
                "A worker process was killed, most likely for want of memory. The last index is "
                "whole. Run this again, with a lower --jobs."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


class DaskWorkers:
    """The workers of a Dask scheduler. They need this package installed, and no shared disk."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def run(
        self, task: Task[Item, Result], shared: Any, batches: Iterable[Item]
    ) -> Iterator[Result]:
        import distributed

        # A task, not scattered data: the scheduler can then replace it when a worker dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            held = self._client.submit(_Held(shared).get, pure=False)
        submitted = (
            self._client.submit(_Held((task, batch)).call, held, pure=False) for batch in batches
        )
        threads = sum(self._client.nthreads().values())
        try:
            yield from _results(
                submitted, threads, lambda s: distributed.wait(s, None, FIRST_COMPLETED).done
            )
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise DiscoveryError(
                f"The Dask cluster could not finish a task ({error}). The last index is whole, "
                "and running this again resumes the build."
            ) from error


class _Held:
    """Hides a value from Dask, which would search its tuples and dicts for tasks."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def get(self) -> Any:
        return self._value

    def call(self, shared: Any) -> Any:
        task, batch = self._value
        return task(shared, batch)


@contextmanager
def open_workers(*, jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    if not scheduler:
        yield LocalWorkers(jobs)
        return
    distributed = import_extra("distributed", extra="distributed")
    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DiscoveryError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client, client.as_current():
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise DiscoveryError(f"The Dask scheduler at {scheduler} has no workers.") from error
        yield DaskWorkers(client)


def in_batches(
    items: Iterable[Item], size: Callable[[Item], int], most: int
) -> Iterator[list[Item]]:
    """Close each batch once its items' sizes add up to `most`."""
    batch: list[Item] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= most:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _results(
    submitted: Iterator[Any], workers: int, finished: Callable[[Any], Any]
) -> Iterator[Any]:
    running = set(islice(submitted, workers * _QUEUED_PER_WORKER))
    while running:
        for future in finished(running):
            running.remove(future)
            running.update(islice(submitted, 1))
            yield future.result()


def _start_worker(shared: Any, parent: int) -> None:
    global _shared_in_worker
    _shared_in_worker = shared
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()


def _exit_with_parent(parent: int) -> None:
    # A build that is killed outright has no chance to stop its workers.
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _call(task: Task[Item, Result], batch: Item) -> Result:
    return task(_shared_in_worker, batch)
