"""Antipatterns that show in one query. There is no schema to consult, only the query's text."""

from collections.abc import Callable
from typing import Any

from sqlglot import exp

from discovery.sql_log.catalogue import Antipattern, Finding
from discovery.sql_log.parsing import Parsed
from discovery.sql_log.selects import aggregates, common_table, unjoined_tables, within_select

MANY_JOINS = 5
_RANDOM_FUNCTIONS = {"random", "newid", "dbms_random", "gen_random_uuid", "sys_guid"}
_LONGEST_EVIDENCE = 160

Show = Callable[[exp.Expr], str]
Rule = Callable[[Any, Show], str | None]
"""Given a node of the type that it is listed under, returns evidence or None."""


def findings(parsed: Parsed) -> list[Finding]:
    """The first evidence of each antipattern."""

    def show(node: exp.Expr) -> str:
        text = parsed.show(node)
        return text if len(text) <= _LONGEST_EVIDENCE else text[:_LONGEST_EVIDENCE] + "..."

    found: dict[Antipattern, str] = {}
    for node in parsed.tree.walk():
        for antipattern, rule in _RULES.get(type(node), ()):
            if antipattern not in found and (evidence := rule(node, show)):
                found[antipattern] = evidence
    return [Finding(name, found[name]) for name in Antipattern if name in found]


def _compares_with_null(node: exp.Binary, show: Show) -> str | None:
    assigns = isinstance(node.parent, exp.Update | exp.OnConflict | exp.SetItem | exp.Execute)
    if not assigns and any(isinstance(side.unnest(), exp.Null) for side in (node.left, node.right)):
        return f"{show(node)} is never true"
    return None


def _not_in_nullable(node: exp.Not, show: Show) -> str | None:
    test = node.this.unnest()
    if not isinstance(test, exp.In):
        return None
    if any(isinstance(value, exp.Null) for value in test.expressions):
        return f"{show(test.this)} NOT IN a list that holds NULL is never true"
    query = test.args.get("query")
    select = query.unnest() if query else None
    if not isinstance(select, exp.Select) or not select.selects:
        return None
    value = select.selects[0].unalias()
    if isinstance(value, exp.Column) and not _excludes_null(select, value):
        return f"NOT IN ({show(select)}) matches no row if any {value.name} is NULL"
    return None


def _excludes_null(select: exp.Select, column: exp.Column) -> bool:
    """Whether WHERE tests the column in a way that NULL fails."""
    where = select.args.get("where")
    if not where:
        return False
    for test in where.this.flatten() if isinstance(where.this, exp.And) else [where.this.unnest()]:
        negated = isinstance(test, exp.Not) or bool(test.args.get("negate"))
        inner = test.this.unnest() if isinstance(test, exp.Not) else test
        if isinstance(inner, exp.Predicate) and (negated or not isinstance(inner, exp.Is)):
            sides = (inner.this, inner.expression)
            if any(isinstance(side, exp.Column) and _same(side, column) for side in sides):
                return True
    return False


def _same(one: exp.Column, other: exp.Column) -> bool:
    return one.name == other.name and (one.table == other.table or not (one.table and other.table))


def _ungrouped_column(select: exp.Select, show: Show) -> str | None:
    group = select.args.get("group")
    if (not group and not aggregates(select)) or (group and group.args.get("all")):
        return None
    lists = (exp.Group, exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple, exp.Paren)
    keys = set(group.walk(prune=lambda node: not isinstance(node, lists))) if group else set()
    grouped = {(key.name, key.table) for key in keys if isinstance(key, exp.Column)}
    names = {name for name, _ in grouped}
    labels = {key.name for key in keys if isinstance(key, exp.Literal | exp.Column)}
    if "0" in labels:  # A position that was masked as a constant.
        return None
    # A function that sqlglot does not know may be an aggregate.
    opaque = (exp.AggFunc, exp.Anonymous, exp.Window, exp.Filter, exp.WithinGroup, exp.Query)
    for position, item in enumerate(select.selects, 1):
        if str(position) in labels or item.alias in labels:
            continue
        for node in item.walk(prune=lambda node: isinstance(node, opaque) or node in keys):
            if not isinstance(node, exp.Column) or (node.name in names and not node.table):
                continue
            if grouped.isdisjoint([(node.name, node.table), (node.name, "")]):
                return f"{show(node)} is neither grouped nor aggregated"
    return None


def _random_order(order: exp.Order, show: Show) -> str | None:
    for node in order.walk(prune=lambda node: isinstance(node, exp.Query)):
        called = node.name if isinstance(node, exp.Anonymous) else ""
        package = isinstance(node, exp.Identifier) and node.name == "dbms_random"
        if isinstance(node, exp.Rand | exp.Uuid) or called.lower() in _RANDOM_FUNCTIONS or package:
            return f"{show(order).strip()} sorts every row"
    return None


def _leading_wildcard(node: exp.Binary, show: Show) -> str | None:
    start = node.expression
    while isinstance(start, exp.DPipe | exp.Add | exp.Concat | exp.Paren | exp.Lower | exp.Upper):
        start = start.this or start.expressions[0]
    if isinstance(start, exp.Literal) and start.name.startswith("%"):
        return f"{show(node)} starts with a wildcard, so no ordinary index helps"
    return None


def _regular_expression(node: exp.Expr, show: Show) -> str | None:
    if node.find_ancestor(exp.Where, exp.Join, exp.Having):
        return f"{show(node)} tests a regular expression on every row"
    return None


def _tangled_joins(select: exp.Select, show: Show) -> str | None:
    joins = sum(isinstance(node, exp.Join) for node in within_select(select))
    if joins >= MANY_JOINS:
        return f"{joins} joins in one SELECT"
    if joins and (apart := unjoined_tables(select)):
        return f"Nothing joins {apart[0]} to {apart[1]}: a Cartesian product"
    return None


def _selects_everything(select: exp.Select, show: Show) -> str | None:
    star = next((item for item in select.selects if item.is_star), None)
    if not isinstance(star, exp.Star | exp.Column) or isinstance(select.parent, exp.Exists):
        return None
    # A subquery's columns are spelled out in it, or else it is reported itself.
    for table in within_select(select):
        stored = isinstance(table, exp.Table) and table.name and not common_table(table)
        if stored and star.text("table") in ("", table.alias_or_name):
            return f"SELECT {show(star)} from {table.name}"
    return None


def _inserts_by_position(insert: exp.Insert, show: Show) -> str | None:
    target = insert.this
    named = isinstance(target, exp.Schema) or target.alias_column_names
    if insert.expression and not named and not insert.args.get("by_name"):
        return f"INSERT INTO {show(target)} has no column list"
    return None


_RULES: dict[type[exp.Expr], list[tuple[Antipattern, Rule]]] = {
    exp.EQ: [(Antipattern.FEAR_OF_THE_UNKNOWN, _compares_with_null)],
    exp.NEQ: [(Antipattern.FEAR_OF_THE_UNKNOWN, _compares_with_null)],
    exp.Not: [(Antipattern.FEAR_OF_THE_UNKNOWN, _not_in_nullable)],
    exp.Order: [(Antipattern.RANDOM_SELECTION, _random_order)],
    exp.Like: [(Antipattern.POOR_MANS_SEARCH_ENGINE, _leading_wildcard)],
    exp.ILike: [(Antipattern.POOR_MANS_SEARCH_ENGINE, _leading_wildcard)],
    exp.RegexpLike: [(Antipattern.POOR_MANS_SEARCH_ENGINE, _regular_expression)],
    exp.RegexpILike: [(Antipattern.POOR_MANS_SEARCH_ENGINE, _regular_expression)],
    exp.SimilarTo: [(Antipattern.POOR_MANS_SEARCH_ENGINE, _regular_expression)],
    exp.Insert: [(Antipattern.IMPLICIT_COLUMNS, _inserts_by_position)],
    exp.Select: [
        (Antipattern.AMBIGUOUS_GROUPS, _ungrouped_column),
        (Antipattern.SPAGHETTI_QUERY, _tangled_joins),
        (Antipattern.IMPLICIT_COLUMNS, _selects_everything),
    ],
}
