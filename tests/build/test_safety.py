import json
import os
import resource
import signal
import subprocess
import sys

import pytest

from discovery import Catalog, DiscoveryError
from indexer.store.manifest import MANIFEST_NAME
from indexer.store.staging import writer_lock
from tests.support.services import SMALL_ESTATE, operation, service, sources, write
from tests.support.serving import DISCOVERY

# Builds in a child that dies outright at its 1st, 3rd, 5th... write to disk.
DYING_BUILD = """
import os, signal, sys
from discovery import Catalog
import discovery.derivation, indexer.build.builder

Catalog(sys.argv[1]).search('validated')  # Load the dictionary once, not in each child.
for fatal in range(1, 1000, 2):
    if (child := os.fork()) == 0:
        steps = iter(range(1, 10**6))
        def count(event, details):
            is_write = event == "open" and "w" in str(details[1])
            if event in ("os.rename", "os.remove", "os.mkdir", "sqlite3.connect") or is_write:
                if next(steps) == fatal:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(count)
        Catalog(sys.argv[1]).index(jobs=1, rebuild=True)
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    catalog = Catalog(sys.argv[1])
    catalog.snapshot.generation.verify()
    print(os.waitstatus_to_exitcode(status), catalog.status().services,
          catalog.search("fax").results[0].qos_class, flush=True)
    if not os.WIFSIGNALED(status):
        break
"""


@pytest.fixture
def catalog(tmp_path):
    """An index with QoS, whose source has since gained a fourth service."""
    estate = write(tmp_path / "estate", SMALL_ESTATE)
    catalog = Catalog(tmp_path / "index")
    catalog.index(estate, embedding="tfidf")
    write(tmp_path, {"qos.csv": "service,availability\nfax.wsdl,10\n"})
    catalog.qos.import_file(tmp_path / "qos.csv")
    write(estate, {"new.wsdl": service("Newcomer", operation("Greet"))})
    return catalog


def assert_whole(folder, services):
    catalog = Catalog(folder)
    catalog.snapshot.generation.verify()
    assert catalog.status().services == services
    assert catalog.search("fax").results[0].qos_class == "bronze"


def test_a_kill_at_any_point_leaves_the_old_index_or_the_new(catalog):
    done = subprocess.run(
        [sys.executable, "-c", DYING_BUILD, catalog.folder],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 0, done.stderr
    *killed, last = [tuple(line.split()) for line in done.stdout.splitlines()]
    assert set(killed) == {(str(-signal.SIGKILL), count, "bronze") for count in "34"}
    assert last == ("0", "4", "bronze")
    assert len(list((catalog.folder / "generations").iterdir())) == 1


def test_a_failed_write_leaves_the_last_index(catalog):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    command = [DISCOVERY, "index", "--index", catalog.folder]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert done.returncode == 1
    assert "Check free space" in done.stderr
    assert "Traceback" not in done.stderr
    assert_whole(catalog.folder, 3)
    assert len(list((catalog.folder / "generations").iterdir())) == 1


def test_a_second_writer_is_turned_away(catalog):
    with writer_lock(catalog.folder), pytest.raises(DiscoveryError, match="Another build"):
        catalog.index()
    assert_whole(catalog.folder, 3)


def test_a_snapshot_outlives_the_build_that_replaces_it(catalog):
    old = catalog.snapshot.generation
    catalog.index()
    assert not old.path.exists()
    assert [old.service(row).name for row in range(3)] == ["Fax", "Rates", "Weather"]
    assert sources(catalog.search("greet")) == ["new.wsdl"]


@pytest.mark.parametrize("name", ["records.sqlite", "posting_units.npy", "services.msgpack"])
@pytest.mark.parametrize("harm", ["delete", "truncate", "scramble"])
def test_damage_is_named_and_a_rebuild_mends_it(catalog, run_cli, name, harm):
    path = catalog.snapshot.generation.path / name
    content = path.read_bytes()
    path.unlink()
    if harm != "delete":
        path.write_bytes(content[: len(content) // 2] if harm == "truncate" else content[::-1])
    for command in (["status"], ["index"], ["show", "Fax"] if "sql" in name else ["search", "fax"]):
        result = run_cli(*command, "--index", catalog.folder)
        assert result.exit_code == 1
        assert "discovery index --rebuild" in result.stderr
    catalog.index(rebuild=True)
    assert_whole(catalog.folder, 4)


def test_a_rebuild_keeps_the_services_of_a_source_that_is_out_of_reach(catalog, tmp_path):
    (catalog.snapshot.generation.path / "families.npy").unlink()
    (tmp_path / "estate").rename(tmp_path / "unmounted")
    assert catalog.index(rebuild=True).unavailable
    assert_whole(catalog.folder, 3)


def test_a_lost_manifest_is_rebuilt_from_named_sources(catalog, tmp_path):
    (catalog.folder / MANIFEST_NAME).write_text("{")
    with pytest.raises(DiscoveryError, match="damaged"):
        catalog.search("fax")
    catalog.index(tmp_path / "estate", embedding="tfidf", rebuild=True)
    assert_whole(catalog.folder, 4)


def test_a_newer_index_is_neither_read_nor_replaced(catalog):
    manifest = catalog.folder / MANIFEST_NAME
    manifest.write_text(newer := json.dumps({"format": 99, "sources": 7}))
    for attempt in (catalog.status, lambda: catalog.index(rebuild=True)):
        with pytest.raises(DiscoveryError, match="Upgrade"):
            attempt()
    assert manifest.read_text() == newer


def test_an_interrupted_build_resumes_where_it_stopped(tmp_path):
    steps = [operation(f"Step{n}", documentation=f"Carries out step {n}. " * 4) for n in range(300)]
    estate = write(tmp_path / "estate", {"steps.wsdl": service("Steps", *steps)})
    finished = []

    def interrupt(step, done, total):
        if step == "Embedding":
            finished.extend((done, total))
            raise KeyboardInterrupt

    catalog = Catalog(tmp_path / "index")
    with pytest.raises(KeyboardInterrupt):
        catalog.index(estate, progress=interrupt)
    done, total = finished
    assert 0 < done < total
    assert catalog.index(estate).embedded == total - done
    assert catalog.search("Step7").results[0].operation == "Step7"
