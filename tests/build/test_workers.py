import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest

from discovery import Catalog, DiscoveryError
from indexer.build.workers import LocalWorkers, in_batches
from tests.conftest import CORPORA


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


def start(stack, module, *arguments, **options):
    command = [sys.executable, "-m", f"distributed.cli.{module}", "--no-dashboard", *arguments]
    command += ["--dashboard-address", "127.0.0.1:0"]
    process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
    stack.callback(process.kill)
    return process


def test_a_cluster_that_loses_a_worker_builds_the_same_index(tmp_path, sample_catalog, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("indexer.build.embedding._BATCH_CHARACTERS", 1_000)
    address = free_address()
    # The workers have no model of their own and no way to download one.
    bare = os.environ | {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    with ExitStack() as stack:
        start(stack, "dask_scheduler", "--host", address)
        options = (address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny")
        workers = [start(stack, "dask_worker", *options, env=bare, cwd=tmp_path) for _ in range(2)]
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        killed_at = []

        def kill_one(step, done, total):
            if step == "Embedding" and not killed_at and done > total // 10:
                workers[0].kill()
                killed_at.append(done / total)

        catalog = Catalog(tmp_path / "index")
        catalog.index(CORPORA / "services", scheduler=address, progress=kill_one)
    assert killed_at[0] < 0.5
    built, expected = catalog.snapshot.generation, sample_catalog.snapshot.generation
    assert built.services == expected.services
    assert np.array_equal(built.array("vectors"), expected.array("vectors"))


def test_local_processes_return_every_result():
    assert sorted(LocalWorkers(2).run(pow, 2, range(20))) == [2**n for n in range(20)]


def test_a_dead_worker_process_gives_a_message():
    with pytest.raises(DiscoveryError, match="worker process was killed"):
        list(LocalWorkers(2).run(lambda shared, batch: os._exit(9), None, range(20)))


def test_batches_close_once_full():
    assert list(in_batches([1, 2, 9, 1], lambda size: size, 3)) == [[1, 2], [9], [1]]
