"""From a query's shape to a syntax tree in which spelling and aliases no longer matter."""

import logging
import re
from collections import Counter
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, ParseError

from discovery.sql_log.lexer import with_placeholders
from indexer.errors import DiscoveryError

_SIGNS = {
    "mysql": re.compile(r"`|\b(?:rand|ifnull|date_format|group_concat) ?\(|\b(?:regexp|rlike)\b"),
    "tsql": re.compile(r"(?<![\w\])])\[[^\W\d]|\b(?:top ?\(?0|nolock|newid|getdate)\b"),
    "oracle": re.compile(r"\b(?:rownum|nvl|sysdate|minus|dbms_\w+)\b|\(\+\)"),
}
MAX_PARSED_CHARACTERS = 100_000

# sqlglot logs the text of each statement that it only half understands.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


class UnparsedError(Exception):
    """The message says why."""


class Parsed(NamedTuple):
    tree: exp.Expr
    dialect: str
    text: str

    def show(self, node: exp.Expr) -> str:
        return _show(node, self.dialect)


def check_dialect(dialect: str) -> None:
    known = sorted(member.value for member in sqlglot.Dialects if member.value)
    if dialect not in known:
        raise DiscoveryError(f"Unknown SQL dialect {dialect!r}. Choose from: {', '.join(known)}.")


def parse(shape: str, dialect: str | None = None) -> Parsed:
    """Without a dialect, try those of which the query shows signs, and then the usual ones."""
    if len(shape) > MAX_PARSED_CHARACTERS:
        raise UnparsedError(f"Longer than {MAX_PARSED_CHARACTERS:,} characters")
    causes = []
    # The parser backtracks, and on some nestings would otherwise take exponential time.
    budget = 5_000 + 4 * len(shape)
    likely = [name for name, signs in _SIGNS.items() if signs.search(shape)]
    for name in [dialect] if dialect else dict.fromkeys([*likely, "postgres", "mysql", "tsql"]):
        try:
            tree = _normalise(sqlglot.parse_one(shape, dialect=name, max_nodes=budget))
            if not isinstance(tree, exp.Condition | exp.Alias) or isinstance(tree, exp.Query):
                return Parsed(tree, name, _show(tree, name))
            causes.append("Not a statement")
        except ParseError as error:
            causes.append(_cause(error))
        except RecursionError as error:
            raise UnparsedError("Nested too deeply") from error
        except Exception:  # noqa: BLE001 - on broken SQL, sqlglot's builders raise anything
            causes.append("Syntax error")
    raise UnparsedError(causes[0])


def _cause(error: ParseError) -> str:
    near = error.errors[0].get("highlight") if error.errors else None
    return f"Syntax error near {with_placeholders(near)[:40]!r}" if near else "Syntax error"


def _show(node: exp.Expr, dialect: str) -> str:
    return with_placeholders(node.sql(dialect, unsupported_level=ErrorLevel.IGNORE))


def _normalise(tree: exp.Expr) -> exp.Expr:
    nodes = list(tree.find_all(exp.Table, exp.Column, exp.Identifier))
    for node in nodes:
        if isinstance(node, exp.Identifier) and node.name.isidentifier():
            node.set("quoted", False)
    tables = [node for node in nodes if isinstance(node, exp.Table) and node.name]
    uses = Counter(name for table in tables for name in {table.name, table.alias} if name)
    renamed = {}
    for table in tables:
        if uses[table.name] == uses[table.alias] == 1 and not table.alias_column_names:
            renamed[table.alias] = table.name
            table.set("alias", None)
    alone = len(tables) == 1 and not tree.find(exp.Join, exp.Subquery)
    for column in nodes:
        if isinstance(column, exp.Column) and column.table:
            name = renamed.get(column.table, column.table)
            implied = alone and name == tables[0].name and not column.db
            column.set("table", None if implied else exp.to_identifier(name))
    return tree
