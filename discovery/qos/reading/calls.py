"""A log of calls, summed up into the three attributes that it supports.

It does not give throughput: the rate of calls shows demand, not what the service could take.
"""

import math
import re
from array import array
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import TypeVar

import numpy as np

from discovery.qos.addresses import is_address
from discovery.qos.attributes import NAMES, find_attribute
from discovery.qos.join import Joiner, plain_name
from discovery.qos.measurements import Measurement
from discovery.qos.reading.columns import KEYS, ValueColumn, day_reader, keys_of, mark_of
from discovery.tables import Row, Table
from discovery.tables.numbers import MISSING
from indexer.errors import DiscoveryError

T = TypeVar("T")
Keys = tuple[str, str, str]

MAX_TARGETS = 200_000
COLUMNS = {
    "duration": ("elapsed", "elapsed time", "time taken", "took", "request time", "time ms"),
    "status": ("status code", "http status", "response code", "code", "outcome", "result"),
    "success": ("successful", "succeeded", "ok"),
}
_ROWS_TRIED = 10
_REMEMBERED = 100_000
_SAMPLE_ROWS = 20_000


class Outcome(Enum):
    SUCCEEDED = "ok success successful succeeded true yes up pass passed"
    FAILED = "error err fault soapfault fail failed failure false no exception"
    UNANSWERED = "timeout timedout down unavailable unreachable refused reset noresponse"


_WORDS = {word: outcome for outcome in Outcome for word in outcome.value.split()}
_GATEWAY_ERRORS = {502, 503, 504, *range(521, 525)}


@dataclass(slots=True)
class _Calls:
    line: int
    keys: Keys
    total: int = 0
    answered: int = 0
    succeeded: int = 0
    last_day: str = ""
    durations: "array[float]" = field(default_factory=lambda: array("d"))

    def measurement(self, *, has_outcomes: bool) -> Measurement:
        values = dict.fromkeys(NAMES, math.nan)
        if self.durations:
            values["response_time"] = float(np.median(self.durations))
        if has_outcomes:
            values["availability"] = round(100 * self.answered / self.total, 4)
            values["successability"] = round(100 * self.succeeded / self.total, 4)
        row = tuple(values.values())
        return Measurement(self.line, row, *self.keys, date=self.last_day, calls=self.total)


def read_calls(table: Table, joiner: Joiner) -> list[Measurement]:
    """One row for each service called. Only calls that succeeded count towards response time."""
    if table.columns.keys() & {"service", "name", "address"}:  # Then an id is the call's own.
        table = replace(table, columns={n: at for n, at in table.columns.items() if n != "id"})
    targets = _Targets(table, joiner)
    calls_of = _by_cells(table, list(KEYS), targets.of)
    outcomes = [name for name in ("status", "success") if name in table.columns]
    outcome_of = _by_cells(table, outcomes, lambda row: _outcome(table, row)) if outcomes else None
    duration_of, time_at = _duration_reader(table), table.columns.get("date")
    day = lru_cache(_REMEMBERED)(day_reader(table, rows=_SAMPLE_ROWS))
    succeeded, unanswered = Outcome.SUCCEEDED, Outcome.UNANSWERED
    for row in table:
        calls, duration = calls_of(row), duration_of(row)
        outcome = outcome_of(row) if outcome_of else succeeded
        calls.total += 1
        calls.answered += outcome is not unanswered
        if outcome is succeeded:
            calls.succeeded += 1
            if not math.isnan(duration):
                calls.durations.append(duration)
        if time_at is not None:
            time = row.cells[time_at]
            # Ten characters hold an ISO date, so a day is parsed once and not for every call.
            calls.last_day = max(calls.last_day, day(time[:10] if time[4:5] == "-" else time))
    return [calls.measurement(has_outcomes=bool(outcomes)) for calls in targets.found.values()]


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
            mark = mark_of(table, [name], rows=_SAMPLE_ROWS)
            attribute = find_attribute("response_time")
            column = ValueColumn(table, name, attribute, mark)
            column.refuse_seconds(rows=_SAMPLE_ROWS)
            return column.read
    return lambda row: math.nan


class _Targets:
    """Calls to one service are counted together, however the log spells it."""

    def __init__(self, table: Table, joiner: Joiner) -> None:
        self.found: dict[Hashable, _Calls] = {}
        self._table, self._joiner = table, joiner
        self._identity = lru_cache(_REMEMBERED)(self._identify)

    def of(self, row: Row) -> _Calls:
        keys = self._keys(row)
        identity = self._identity(keys)
        if identity not in self.found:
            if len(self.found) == MAX_TARGETS:
                raise DiscoveryError(
                    f"{self._table.path} calls over {MAX_TARGETS:,} different addresses that are "
                    "not indexed. Index their services first, or log each call's service instead."
                )
            self.found[identity] = _Calls(row.line, keys)
        return self.found[identity]

    def _keys(self, row: Row) -> Keys:
        service, name, address = keys_of(self._table, row)
        if is_address(service):
            service, address = "", address or service
        if address.startswith("/"):  # A route names an operation, not a host.
            service, address = service or name or address.partition("?")[0], ""
        elif address:
            scheme, separator, rest = address.partition("://")
            endpoint = self._joiner.endpoint_above(address) or _without_secrets(rest or scheme)
            address = f"{scheme}://{endpoint}" if separator else endpoint
        if not (service or name or address):
            column = next(key for key in KEYS if key in self._table.columns)
            cause = "the call names no service. Fill it in or remove the row."
            raise self._table.error(row, column, cause)
        return service, name, address

    def _identify(self, keys: Keys) -> Hashable:
        match = self._joiner.match(Measurement(0, (), *keys))
        if match.rule and not match.ambiguous:
            return tuple(match.services)
        return tuple(map(plain_name, keys))


def _without_secrets(address: str) -> str:
    """A query string or a user's name may hold a caller's credentials, so neither is kept."""
    host, slash, path = re.split("[?#]", address)[0].partition("/")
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
    if text.startswith("non http response"):  # JMeter's words for a failed connection.
        return Outcome.UNANSWERED
    if match := re.match(r"(?:http )?([1-5]\d\d|0+)(?:[.,]0+)?(?: |$)", text):
        code = int(match[1])
        if code == 0 or code in _GATEWAY_ERRORS:
            return Outcome.UNANSWERED
        return Outcome.SUCCEEDED if code < 400 else Outcome.FAILED
    if outcome := _WORDS.get(re.sub(r"[\W_]|^connection", "", text)):
        return outcome
    cause = "the call has no status" if text in MISSING else f"{text[:60]!r} is not a status"
    raise table.error(row, column, f"{cause}. Use an HTTP status code, ok, error or timeout.")
