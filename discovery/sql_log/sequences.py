"""Antipatterns that show across a session's consecutive queries.

After Arzamasova, Schäler and Böhm (2018). The gaps and the shortest run are our own choice.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from sqlglot import exp

from discovery.sql_log.catalogue import Antipattern, Finding
from discovery.sql_log.parsing import Parsed

LONGEST_GAP_SECONDS = 5
DUPLICATE_SECONDS = 1
_DIFFERENCES = {
    Antipattern.DW_STIFLE: "read {0} for one {1} each",
    Antipattern.DS_STIFLE: "read different columns of {0} for the same {1}",
    Antipattern.DF_STIFLE: "read different tables for the same {1}",
}


class Outline(NamedTuple):
    """What the rules need to know of a SELECT."""

    selected: frozenset[str]
    source: str
    outputs: frozenset[str]
    """Names by which a later query could filter on its result."""
    key_column: str = ""
    """The column of its only filter, if that is an equality with a constant."""
    key_names: frozenset[str] = frozenset()


class Step(NamedTuple):
    position: int
    id: str
    session: str
    time: float | None
    sql: str
    key: str | None
    outline: Outline | None


def outline(parsed: Parsed) -> Outline | None:
    select = parsed.tree
    if not isinstance(select, exp.Select) or not select.args.get("from_"):
        return None
    tables = dict.fromkeys(table.name for table in select.find_all(exp.Table))
    main = select.args["from_"].name
    columns = [item.unalias() for item in select.selects]
    outputs = {item.alias for item in select.selects if item.alias}.union(
        *(_names(column, main) for column in columns if isinstance(column, exp.Column))
    )
    selected = (
        item.name if isinstance(item, exp.Column) else parsed.show(item) for item in columns
    )
    found = Outline(frozenset(selected), ", ".join(tables), frozenset(outputs))
    key = _key_column(select)
    return found._replace(key_column=key.name, key_names=_names(key, main)) if key else found


def _names(column: exp.Column, main_table: str) -> frozenset[str]:
    """Every table has an `id`; that of `orders` is an `order_id` elsewhere."""
    if column.name != "id":
        return frozenset({column.name})
    table = column.table or main_table
    stems = (table, table.removesuffix("s"), table.removesuffix("es"), re.sub("ies$", "y", table))
    return frozenset(f"{stem}{mark}id" for stem in stems for mark in ("_", ""))


def _key_column(select: exp.Select) -> exp.Column | None:
    filters = list(select.find_all(exp.Where))
    if len(filters) != 1 or filters[0].parent is not select:
        return None
    test = filters[0].this.unnest()
    if isinstance(test, exp.EQ):
        for column, value in ((test.left, test.right), (test.right, test.left)):
            constant = value.find(exp.Literal) and not value.find(exp.Column, exp.Select)
            if isinstance(column, exp.Column) and constant:
                return column
    return None


def sequence_findings(steps: Sequence[Step]) -> Iterator[tuple[int, Finding]]:
    """Findings, each with the position of a query that takes part."""
    sessions = defaultdict(list)
    for step in steps:
        sessions[step.session].append(step)
    for session in sessions.values():
        session.sort(key=lambda step: step.time or 0)
        for burst in _bursts(session):
            yield from _stifles(burst)
            yield from _treasure_hunts(burst)


def _bursts(session: list[Step]) -> Iterator[list[Step]]:
    """Stretches without a pause, and without the repeats that a reload or a retry sends."""
    burst = session[:1]
    for earlier, step in pairwise(session):
        gap = round((step.time or 0) - (earlier.time or 0), 6)
        # With a bound parameter, the same text need not be the same query.
        repeat = step.sql == earlier.sql and step.key is not None
        if gap > LONGEST_GAP_SECONDS:
            yield burst
            burst = [step]
        elif not (repeat and gap <= DUPLICATE_SECONDS):
            burst.append(step)
    yield burst


def _stifle(pair: tuple[Step, Step]) -> Antipattern | None:
    first, second = pair
    one, other = first.outline, second.outline
    if not (one and other and one.key_column and one.key_column == other.key_column):
        return None
    if first.key is None or first.key != second.key:
        return Antipattern.DW_STIFLE if one == other else None
    if one.source != other.source:
        return Antipattern.DF_STIFLE
    return Antipattern.DS_STIFLE if one.selected != other.selected else None


def _stifles(burst: list[Step]) -> Iterator[tuple[int, Finding]]:
    for antipattern, run in groupby(pairwise(burst), _stifle):
        pairs = list(run)
        steps = [pairs[0][0], *(second for _, second in pairs)]
        if antipattern and (first := steps[0].outline):
            difference = _DIFFERENCES[antipattern].format(first.source, first.key_column)
            evidence = f"{len(steps):,} queries in a row, from id {steps[0].id}, {difference}"
            yield from ((step.position, Finding(antipattern, evidence)) for step in steps)


def _treasure_hunts(burst: list[Step]) -> Iterator[tuple[int, Finding]]:
    at = 0
    while at < len(burst) - 1:
        end = at + 1
        while end < len(burst) and _could_feed(burst[at], burst[end]):
            end += 1
        if end > at + 1 and (follower := burst[at + 1].outline):
            evidence = (
                f"Query {burst[at].id} selects the {follower.key_column} that query "
                f"{burst[at + 1].id} filters on; only a candidate, since a log holds no results"
            )
            finding = Finding(Antipattern.CIRCUITOUS_TREASURE_HUNT, evidence)
            yield from ((step.position, finding) for step in burst[at:end])
        at = max(at + 1, end - 1)


def _could_feed(first: Step, second: Step) -> bool:
    one, other = first.outline, second.outline
    if not (one and other and other.key_column) or one == other:
        return False
    # A query that filters on the column already knew its value.
    return bool(other.key_names & (one.outputs - one.key_names))
