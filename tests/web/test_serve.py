import os
import signal
import socket
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from discovery import Catalog
from tests.support.serving import serving
from web.served import ServedCatalog

SERVICES = Path(__file__).parents[2] / "corpora" / "services"


def connect(url):
    return socket.create_connection((urlsplit(url).hostname, urlsplit(url).port))


def test_a_running_server_follows_builds_and_qos_with_no_failed_request(tmp_path):
    catalog, stop = Catalog(tmp_path / "index"), threading.Event()
    catalog.index(SERVICES / "weather", embedding="tfidf")
    (tmp_path / "qos.csv").write_text("service,availability\nIbanValidator,12\n")

    def ask():
        response = requests.get(f"{running.url}/api/search?q=validate+an+IBAN&limit=100")
        assert response.status_code == 200, response.text
        return {hit["service"]: hit["qos_class"] for hit in response.json()["results"]}

    def keep_asking():
        while not stop.wait(0.01):
            ask()

    def comes_to_be(expected):
        # The last index still answers while one request loads the new one.
        return any(ask().get("IbanValidator") == expected for _ in range(2_000))

    with (
        serving("serve", "--index", catalog.folder, "--workers", 2) as running,
        ThreadPoolExecutor() as pool,
    ):
        clients = [pool.submit(keep_asking) for _ in range(3)]
        try:
            assert "IbanValidator" not in ask()
            catalog.index(SERVICES / "banking")
            assert comes_to_be("unrated")
            catalog.qos.import_file(tmp_path / "qos.csv")
            assert comes_to_be("bronze")
            catalog.forget("banking")
            assert comes_to_be(None)
        finally:
            stop.set()
        for client in clients:
            client.result()
        assert running.output().splitlines()[1:] == ["Press Ctrl-C to stop."]


def test_idle_and_slow_connections_block_no_one(server):
    with ExitStack() as held:
        for _ in range(200):
            held.enter_context(connect(server))
        for _ in range(12):
            held.enter_context(connect(server)).sendall(b"GET /api/health HTTP/1.1\r\nHo")
            never_hangs_up = held.enter_context(connect(server))
            never_hangs_up.sendall(b"GET /api/health HTTP/1.0\r\nHost: localhost\r\n\r\n")
        assert requests.get(f"{server}/api/health", timeout=10).json() == {"status": "ok"}


def test_a_client_hears_why_its_large_upload_is_refused(server):
    response = requests.post(f"{server}/api/like", files={"file": b" " * 30_000_000})
    assert response.status_code == 413


def test_the_token_is_needed_and_never_shown(sample_index, tmp_path):
    token = "a-long-secret"
    (tmp_path / "web.py").write_text("raise SystemExit('the wrong module')")
    options = ("--index", sample_index, "--workers", 1, "--allow-host", "search.example")
    with serving("serve", *options, "--token", token, cwd=tmp_path) as running:
        address, headers = f"{running.url}/api/status", {"Authorization": f"Bearer {token}"}
        assert requests.get(address).status_code == 401
        assert requests.get(address, headers={**headers, "Host": "search.example"}).ok
        assert not requests.get(address, headers={**headers, "Host": "other.example"}).ok
        with connect(running.url) as malformed:
            malformed.sendall(f"GET / HTTP/1.1\r\nAuthorization Bearer {token}\r\n\r\n".encode())
            assert b" 400 " in malformed.recv(100)
        assert token not in running.output() + str(psutil.Process(running.process.pid).cmdline())


def test_demo_leaves_nothing_behind_after_ctrl_c(tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    environment = {**os.environ, "TMPDIR": str(temporary), "DISCOVERY_INDEX": str(tmp_path / "own")}
    with serving(
        "demo", "--embedding", "tfidf", cwd=tmp_path, env=environment, start_new_session=True
    ) as running:
        best = requests.get(f"{running.url}/api/search?q=validate+an+IBAN").json()["results"][0]
        assert (best["service"], best["qos_class"]) == ("IbanValidator", "platinum")
        with connect(running.url):
            os.killpg(running.process.pid, signal.SIGINT)
            assert running.process.wait(timeout=60) == 0
        assert running.output().endswith("Press Ctrl-C to stop.\nStopped.\n")
    assert list(tmp_path.rglob("*")) == [temporary]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--host", "0.0.0.0"], "--public"),
        (["--host", "0.0.0.0", "--token", " "], "--public"),
        (["--public", "--token", "secret"], "--public needs no token"),
        (["--port", "0"], "There is no index"),
    ],
)
def test_serve_refuses_with_one_message(run_cli, tmp_path, arguments, said):
    result = run_cli("serve", "--index", tmp_path, *arguments, env={"DISCOVERY_TOKEN": None})
    assert result.exit_code != 0
    assert said in result.stderr


def test_a_busy_port_is_named(run_cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_cli("serve", "--index", tmp_path, "--port", port)
    assert result.stderr == f"Error: Port {port} is in use. Choose another with --port.\n"


def test_a_replaced_index_is_let_go(tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOVERY_INDEX", str(tmp_path))
    Catalog().index(SERVICES / "weather", embedding="tfidf")
    served, released = ServedCatalog(), threading.Event()
    served.quality.health()
    served.clusters.points()
    weakref.finalize(served.snapshot.generation, released.set)
    Catalog().index(SERVICES / "banking")
    assert served.search("iban").results[0].service == "IbanValidator"
    assert released.wait(timeout=60)
