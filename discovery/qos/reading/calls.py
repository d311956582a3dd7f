"""A log of calls, summed up into the three attributes that it supports.

It does not give throughput: the rate of calls shows demand, not what the service could take.
"""

import math
import re
from array import array
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import TypeVar

import numpy as np

from discovery.qos.addresses import is_address
from discovery.qos.attributes import NAMES, find_attribute
from discovery.qos.join import Joiner
from discovery.qos.measurements import Measurement
from discovery.qos.reading.columns import KEYS, ValueColumn, day_of, keys_of, mark_of
from discovery.tables import Row, Table
from discovery.tables.numbers import MISSING
from indexer.errors import DiscoveryError

T = TypeVar("T")

MAX_TARGETS = 200_000
COLUMNS = {
    "duration": ("elapsed", "elapsed time", "time taken", "took", "request time"),
    "status": ("status code", "http status", "response code", "code", "outcome", "result"),
    "success": ("successful", "succeeded", "ok"),
}
_ROWS_TRIED = 10
_REMEMBERED = 100_000
_ROWS_THAT_SHOW_THE_MARK = 20_000


class Outcome(Enum):
    SUCCEEDED = "ok success successful succeeded true yes up pass passed"
    FAILED = "error err fault soapfault fail failed failure false no exception"
    UNANSWERED = "timeout timedout down unavailable unreachable refused reset noresponse"


_WORDS = {word: outcome for outcome in Outcome for word in outcome.value.split()}
_GATEWAY_ERRORS = {502, 503, 504, *range(521, 525)}


@dataclass(slots=True)
class _Calls:
    line: int
    keys: tuple[str, str, str]
    total: int = 0
    answered: int = 0
    succeeded: int = 0
    last_day: str = ""
    durations: "array[float]" = field(default_factory=lambda: array("d"))

    def measurement(self) -> Measurement:
        values = dict.fromkeys(NAMES, math.nan)
        if self.durations:
            values["response_time"] = float(np.median(self.durations))
        values["availability"] = round(100 * self.answered / self.total, 4)
        values["successability"] = round(100 * self.succeeded / self.total, 4)
        row = tuple(values.values())
        return Measurement(self.line, row, *self.keys, date=self.last_day, calls=self.total)


def read_calls(table: Table, joiner: Joiner) -> list[Measurement]:
    """One row for each service called. Only calls that succeeded count towards response time."""
    targets: dict[Hashable, _Calls] = {}
    calls_of = _by_cells(table, list(KEYS), lambda row: _target(table, row, joiner, targets))
    outcome_of = _by_cells(table, ["status", "success"], lambda row: _outcome(table, row))
    duration_of, time_at = _duration_reader(table), table.columns.get("date")
    day = lru_cache(_REMEMBERED)(day_of)
    succeeded, unanswered = Outcome.SUCCEEDED, Outcome.UNANSWERED
    for row in table:
        calls, outcome, duration = calls_of(row), outcome_of(row), duration_of(row)
        calls.total += 1
        calls.answered += outcome is not unanswered
        if outcome is succeeded:
            calls.succeeded += 1
            if not math.isnan(duration):
                calls.durations.append(duration)
        if time_at is not None:  # Ten characters hold a date, or the seconds of an epoch time.
            calls.last_day = max(calls.last_day, day(row.cells[time_at][:10]))
    return [calls.measurement() for calls in targets.values()]


def starts_with_an_outcome(table: Table) -> bool:
    for row in islice(table, _ROWS_TRIED):
        with suppress(DiscoveryError):
            _outcome(table, row)
            return True
    return False


def _by_cells(table: Table, names: list[str], read: Callable[[Row], T]) -> Callable[[Row], T]:
    """Read each distinct value once: a log repeats a few of them a million times."""
    cells_of = itemgetter(*(table.columns[name] for name in names if name in table.columns))
    known: dict[Hashable, T] = {}

    def remembered(row: Row) -> T:
        cells = cells_of(row.cells)
        if cells not in known:
            if len(known) == _REMEMBERED:
                known.clear()
            known[cells] = read(row)
        return known[cells]

    return remembered


def _duration_reader(table: Table) -> Callable[[Row], float]:
    for name in ("duration", "response_time", "latency"):
        if name in table.columns:
            mark = mark_of(table, [name], rows=_ROWS_THAT_SHOW_THE_MARK)
            attribute = find_attribute("response_time")
            column = ValueColumn(table, name, attribute, mark, table.units[name])
            return _by_cells(table, [name], column.read)
    return lambda row: math.nan


def _target(table: Table, row: Row, joiner: Joiner, targets: dict[Hashable, _Calls]) -> _Calls:
    """Calls to one service are counted together, however the log spells it."""
    service, name, address = keys_of(table, row)
    if is_address(service):
        service, address = "", address or service
    if is_address(address):
        endpoint = joiner.endpoint_above(address)
        # A query string may hold a caller's secrets, so it is not kept.
        address = f"{address.partition('://')[0]}://{endpoint or _without_secrets(address)}"
    elif address.startswith("/"):  # A route names an operation, not a host.
        service, address = service or name or address.partition("?")[0], ""
    keys = service, name, address
    if not any(keys):
        key = next(key for key in KEYS if key in table.columns)
        raise table.error(row, key, "the call names no service. Fill it in or remove the row.")
    match = joiner.match(Measurement(row.line, (), *keys))
    identity = tuple(match.services) if match.rule and not match.ambiguous else keys
    if identity not in targets:
        if len(targets) == MAX_TARGETS:
            raise DiscoveryError(
                f"{table.path} calls over {MAX_TARGETS:,} different addresses that are not "
                "indexed. Index their services first, or log each call's service instead."
            )
        targets[identity] = _Calls(row.line, keys)
    return targets[identity]


def _without_secrets(address: str) -> str:
    host, slash, path = re.split("[?#]", address.partition("://")[2])[0].partition("/")
    return f"{host.rpartition('@')[2]}{slash}{path}"


def _outcome(table: Table, row: Row) -> Outcome:
    """A log with both columns may mark a call as failed although its status is 200."""
    if "status" not in table.columns:
        return _outcome_in(table, row, "success")
    outcome = _outcome_in(table, row, "status")
    if outcome is Outcome.SUCCEEDED and table.cell(row, "success"):
        return _outcome_in(table, row, "success")
    return outcome


def _outcome_in(table: Table, row: Row, column: str) -> Outcome:
    text = table.cell(row, column).casefold()
    if column == "success" and text in ("0", "1"):
        return Outcome.SUCCEEDED if text == "1" else Outcome.FAILED
    if match := re.match(r"(?:http )?([1-5]\d\d|0+)(?:[.,]0+)?(?: |$)", text):
        code = int(match[1])
        if code == 0 or code in _GATEWAY_ERRORS:
            return Outcome.UNANSWERED
        return Outcome.SUCCEEDED if code < 400 else Outcome.FAILED
    if outcome := _WORDS.get(re.sub(r"[\W_]|^connection", "", text)):
        return outcome
    cause = "the call has no status" if text in MISSING else f"{text[:60]!r} is not a status"
    raise table.error(row, column, f"{cause}. Use an HTTP status code, ok, error or timeout.")
