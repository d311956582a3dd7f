"""Rows of measurements, with the keys that their file gave them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from discovery.qos.attributes import ATTRIBUTES, Floats

Layout = Literal["table", "qws1", "qws2", "calls"]


class Measurement(Struct, frozen=True, array_like=True, gc=False):
    line: int
    values: tuple[float, ...]
    """One for each attribute; NaN where it is not measured."""
    service: str = ""
    """An id, a path, a name or an address."""
    name: str = ""
    address: str = ""
    date: str = ""
    """The day it was measured, if the file says."""
    label: str = ""
    """Its class as written, if the file gives one."""
    calls: int = 0
    """How many logged calls it sums up."""

    @property
    def key(self) -> str:
        """What a person would call the row."""
        return self.service or self.name or self.address or f"line {self.line}"

    @property
    def is_empty(self) -> bool:
        return all(value != value for value in self.values)


class Import(Struct, frozen=True):
    """One file's rows. They are joined to services whenever they are read."""

    name: str
    file: str
    layout: Layout
    date: str
    rows: list[Measurement]
    mapping: dict[str, list[str]] = {}
    """From a row's key to the services that the user says it means."""


def value_matrix(rows: Sequence[Measurement]) -> Floats:
    return np.array([row.values for row in rows], dtype=float).reshape(-1, len(ATTRIBUTES))
