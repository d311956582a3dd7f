"""The sample catalogue, indexed once for the whole run, and ways to reach it."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

from discovery import Catalog
from discovery.cli import main
from tests.support.serving import serving

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Some tests import ONNX Runtime themselves.

CORPORA = Path(__file__).parent.parent / "corpora"


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    """The sample catalogue with its QoS. Every test shares it: copy it before changing it."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder, done = shared / "sample-index", shared / "sample-index.done"
    with FileLock(shared / "sample-index.lock"):
        if not done.exists():
            catalog = Catalog(folder)
            catalog.index(CORPORA / "services", jobs=1)
            catalog.qos.import_file(CORPORA / "qos.csv")
            done.touch()
    return folder


@pytest.fixture(scope="session")
def sample_catalog(sample_index):
    return Catalog(sample_index)


@pytest.fixture(scope="session")
def server(sample_index):
    """The address, with no final slash, of `discovery serve` over the sample catalogue."""
    with serving("serve", "--index", sample_index, "--workers", 1) as running:
        yield running.url


@pytest.fixture(scope="session")
def run_cli():
    """`run_cli("status", "--index", folder)` gives Click's result. A crash is raised."""

    def run(*arguments, **options):
        return CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **options
        )

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


def _fail_if_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI runs every test, but this one was skipped. {report.longrepr[2]}"
    return report
