"""`discovery serve` and `discovery demo`."""

import errno
import ipaddress
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import NoReturn

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option
from discovery.cli.output import counted, progress_bars, say
from indexer.embeddings import EMBEDDINGS
from indexer.errors import DiscoveryError

APPLICATION = "web:served_app()"
LOOPBACK = "127.0.0.1"

# Each worker holds its own copy of the model.
_MOST_WORKERS = 8
_WORKER_ENVIRONMENT = {
    # Workers already fill the cores, so threads within a request would only compete.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}

_port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 finds one."
)


@click.command()
@click.option("--host", default=LOOPBACK, show_default=True, help="The address to listen on.")
@_port_option
@click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="N",
    help=f"Processes.  [default: one per core, up to {_MOST_WORKERS}]",
)
@click.option(
    "--token",
    envvar="DISCOVERY_TOKEN",
    default="",
    help="The secret that callers must give.  [default: $DISCOVERY_TOKEN]",
)
@click.option("--public", is_flag=True, help="Serve beyond this machine with no token.")
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    help="Another name by which callers reach the server. May be repeated.",
)
@index_option
def serve(
    host: str,
    port: int,
    workers: int | None,
    token: str,
    public: bool,
    names: tuple[str, ...],
    catalog: Catalog,
) -> None:
    """Serve the search pages, the JSON API and the SOAP service. Nothing can be changed."""
    token = token.strip()
    if token and public:
        raise click.UsageError("--public needs no token. Drop it, or --token and $DISCOVERY_TOKEN.")
    family, address = _resolve(host)
    if not ipaddress.ip_address(address).is_loopback:
        if not (token or public):
            raise DiscoveryError(
                f"Other machines can reach {host}. Set a secret in $DISCOVERY_TOKEN or --token, "
                "or add --public to let anyone read the catalogue."
            )
        names = (*names, socket.gethostname(), "any-ip")
    with listen(address, port, family) as listener:
        catalog.search("service")  # What would stop every worker is reported once, here.
        become_server(listener, catalog, workers=workers, token=token, names=(host, *names))


@click.command()
@_port_option
@click.option("--embedding", type=click.Choice(list(EMBEDDINGS)), help="[default: sentence]")
@click.option("--model", metavar="NAME_OR_FOLDER", help="Another sentence model, or word vectors.")
def demo(port: int, embedding: str | None, model: str | None) -> None:
    """Serve the sample catalogue from a temporary index, leaving yours alone."""
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)  # So that the folder is removed.
    with listen(LOOPBACK, port) as listener, tempfile.TemporaryDirectory("-demo") as folder:
        catalog = Catalog(folder)
        say("Indexing the sample catalogue...", err=True)
        with resources.as_file(resources.files("corpora")) as corpora, progress_bars() as progress:
            report = catalog.index(
                corpora / "services", embedding=embedding, model=model, progress=progress
            )
            catalog.qos.import_file(corpora / "qos.csv")
        say(f"Indexed {counted(report.services, 'service')}. Try: validate an IBAN", err=True)
        become_server(listener, catalog, workers=1, temporary=Path(folder))


def listen(address: str, port: int, family: int = socket.AF_INET) -> socket.socket:
    try:
        return socket.create_server((address, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise DiscoveryError(f"Port {port} is in use. Choose another with --port.") from error
        cause = os.strerror(error.errno or errno.EINVAL)
        raise DiscoveryError(
            f"Cannot listen on {address}, port {port}: {cause}. Check --host and --port."
        ) from error


def become_server(
    listener: socket.socket,
    catalog: Catalog,
    *,
    application: str = APPLICATION,
    workers: int | None = None,
    token: str = "",
    names: Sequence[str] = (),
    temporary: Path | None = None,
) -> NoReturn:
    """Replace this process with the server, which removes `temporary` when it stops.

    Forking a process that has run a model or used the network is unsafe, above all on macOS,
    and libraries read their thread limits only as they load. A fresh program has neither trouble.
    """
    from loky import cpu_count  # It heeds a container's limits.

    environment = {
        # With an arena for each thread, glibc's heap wanders as indexes are replaced.
        "MALLOC_ARENA_MAX": "1",
        **os.environ,
        **_WORKER_ENVIRONMENT,
        "DISCOVERY_INDEX": str(catalog.folder),
        "DISCOVERY_TOKEN": token,
        "DISCOVERY_HOSTS": ",".join([*names, os.environ.get("DISCOVERY_HOSTS", "")]),
    }
    count = workers or min(cpu_count(), _MOST_WORKERS)
    arguments = [application, str(listener.fileno()), str(count), str(temporary or "")]
    listener.set_inheritable(True)
    # These wait until the server can stop cleanly.
    signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    # Without -P, a `web` package in the user's folder would be taken for ours.
    os.execve(sys.executable, [sys.executable, "-P", "-m", "web.server", *arguments], environment)


def _resolve(host: str) -> tuple[int, str]:
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise DiscoveryError(
            f"{host!r} is not an address or a known name. Give --host one such as {LOOPBACK}."
        ) from error
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, str(address[0])
