"""The table of commands. Each is imported when it is run, so that none pays for another."""

import importlib
import sys
from typing import Any

import click

from discovery.printing import printable
from indexer.errors import DiscoveryError

COMMANDS = {
    "demo": "serve:demo",
    "index": "index:index",
    "forget": "index:forget",
    "search": "search:search",
    "show": "show:show",
    "status": "status:status",
    "serve": "serve:serve",
    "qos": "qos:qos",
    "cluster": "cluster:cluster",
    "inspect": "inspect:inspect",
    "sql-log": "sql_log:sql_log",
}
EVALUATIONS = {
    "search": "evaluate_search:search",
    "clusters": "evaluate_clusters:clusters",
    "qos": "evaluate_qos:qos",
    "prediction": "evaluate_prediction:prediction",
}


class LazyGroup(click.Group):
    """A group whose commands are named as `module:function` within this package."""

    def __init__(self, *arguments: Any, table: dict[str, str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._table = table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self._table, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._table:
            return super().get_command(ctx, cmd_name)
        module, _, function = self._table[cmd_name].partition(":")
        return getattr(importlib.import_module(f"discovery.cli.{module}"), function)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DiscoveryError as error:
            raise click.ClickException(printable(str(error), keep_lines=True)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when the reader, such as `head`, has gone.
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(printable(cause)) from error


@click.group(
    cls=LazyGroup, table=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="web-service-discovery")
def main() -> None:
    """Find the right operation among WSDL and OpenAPI descriptions."""
    # A name in another script must not stop the output on a terminal that cannot show it.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


@main.group(cls=LazyGroup, table=EVALUATIONS)
def evaluate() -> None:
    """Measure search, clusters, QoS classes or QoS prediction."""
