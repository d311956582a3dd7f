"""The `discovery` command."""

from discovery.cli.main import main

__all__ = ["main"]
