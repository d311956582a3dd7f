"""Gunicorn as `discovery serve` runs it: `python -m web.server APP SOCKET WORKERS TEMPORARY`."""

import ipaddress
import logging
import os
import shutil
import signal
import socket
import struct
import sys
from contextlib import suppress
from typing import Any

from gunicorn import util
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.workers import gthread

from web.parameters import MAX_UPLOAD_BYTES

# Threads start only when needed, and most of them only wait for a client.
_THREADS = 64
_PATIENCE_SECONDS = 30


class Worker(gthread.ThreadWorker):  # type: ignore[misc]
    """Gunicorn's threaded worker, changed so that no client can make another wait."""

    def handle(self, conn: Any) -> Any:
        # Browsers open connections before they need them. Those wait without a thread.
        if not conn.initialized and not conn.wait_for_data(0.01):
            return gthread._DEFER
        keep_alive = super().handle(conn)
        if not keep_alive:
            # Wait for the client to hang up here, or Gunicorn would in the loop that serves all.
            # A browser shows the refusal of a large upload only once it has sent it all.
            with suppress(OSError):
                util.close_graceful(conn.sock.dup(), _PATIENCE_SECONDS, 20 * MAX_UPLOAD_BYTES)
                conn.sock.shutdown(socket.SHUT_RD)
        return keep_alive

    def handle_quit(self, _signal: int, _frame: object) -> None:
        # Nothing is being written. Gunicorn's handler would take a lock that this thread may hold.
        os._exit(0)


class Supervisor(Arbiter):  # type: ignore[misc]
    """Stops when its terminal closes, unless under `nohup`. Gunicorn would reload instead."""

    _detached = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def handle_hup(self) -> None:
        if not self._detached:
            self.handle_term()

    def stop(self, graceful: bool = True) -> None:
        # Ending a worker that a client still holds is routine, but Gunicorn would blame memory.
        self.log.error_log.setLevel(logging.CRITICAL)
        super().stop(graceful)


class Server(BaseApplication):  # type: ignore[misc]
    """Unlike the `gunicorn` command, it takes no settings or modules from the current folder."""

    def __init__(
        self, application: str, listener: socket.socket, workers: int, temporary: str
    ) -> None:
        self._application, self._workers, self._temporary = application, workers, temporary
        self._url = _url_of(listener)
        patience = struct.pack("ll", _PATIENCE_SECONDS, 0)
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            listener.setsockopt(socket.SOL_SOCKET, option, patience)  # Connections inherit it.
        self._descriptor = listener.detach()
        super().__init__()

    def load_config(self) -> None:
        settings = {
            "bind": f"fd://{self._descriptor}",
            "workers": self._workers,
            "worker_class": Worker,
            "threads": _THREADS,
            "keepalive": _PATIENCE_SECONDS,
            "timeout": 120,
            "graceful_timeout": 3,
            "limit_request_line": 8190,
            "control_socket_disable": True,
            # Warnings quote malformed headers, and one of those could hold the token.
            "loglevel": "error",
            "when_ready": lambda _supervisor: signal.pthread_sigmask(signal.SIG_SETMASK, ()),
            "post_worker_init": self._announce,
            "on_exit": self._finish,
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in each worker after the fork, and before it takes a connection."""
        return util.import_app(self._application)

    def _announce(self, worker: Worker) -> None:
        if worker.age == 1:
            sys.stdout.write(f"Serving the catalogue at {self._url}\nPress Ctrl-C to stop.\n")
            sys.stdout.flush()

    def _finish(self, _supervisor: Supervisor) -> None:
        if self._temporary:
            shutil.rmtree(self._temporary, ignore_errors=True)
        with suppress(OSError):  # The terminal may be gone.
            sys.stderr.write("Stopped.\n")


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_news(record: logging.LogRecord) -> bool:
    """Dropping a client that has stalled is routine."""
    return not (record.exc_info and isinstance(record.exc_info[1], BlockingIOError))


def main(application: str, descriptor: str, workers: str, temporary: str) -> None:
    logging.getLogger("gunicorn.error").addFilter(_is_news)
    listener = socket.socket(fileno=int(descriptor))
    Supervisor(Server(application, listener, int(workers), temporary)).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
