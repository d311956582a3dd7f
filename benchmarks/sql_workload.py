"""Made-up SQL logs with known groups, to check that grouping is not fitted to one public log.

A family is one call site of an application. Its queries differ as an ORM's or a person's do: in
constants, optional columns and filters, aliases, join style and case. A few are cut short.
"""

import random
from typing import NamedTuple

_SHARED_COLUMNS = ["id", "name", "status", "created_at"]


class _Family(NamedTuple):
    verb: str
    tables: list[str]
    selected: list[tuple[str, str]]
    filtered: list[tuple[str, str]]
    optional: list[tuple[str, str]]


def synthetic_log(queries: int, families: int, tables: int, seed: int = 0) -> list[tuple[str, str]]:
    """Pairs of label and query. A family's share falls with its rank, as in real logs."""
    rng = random.Random(seed)
    sites = [_family(rng, tables) for _ in range(families)]
    labels = rng.choices(range(families), [1 / (rank + 2) for rank in range(families)], k=queries)
    return [(str(label), _query(rng, sites[label])) for label in labels]


def _family(rng: random.Random, table_count: int) -> _Family:
    verb = rng.choices(["select", "count", "update", "delete"], [14, 3, 2, 1])[0]
    joined = rng.choice([1, 1, 2, 3]) if verb in ("select", "count") else 1
    tables = [f"table{number}" for number in rng.sample(range(table_count), joined)]
    columns = [
        (table, column)
        for table in tables
        for column in [*_SHARED_COLUMNS, *(f"{table}_{letter}" for letter in "abcdefghij")]
    ]
    rng.shuffle(columns)
    return _Family(
        verb, tables, columns[: rng.randint(2, 5)], columns[5 : rng.randint(6, 7)], columns[7:13]
    )


def _query(rng: random.Random, family: _Family) -> str:
    aliased = family.verb in ("select", "count") and rng.random() < 0.5
    names = {table: f"t{at}" if aliased else table for at, table in enumerate(family.tables)}
    sources = [f"{table} {name}" if aliased else table for table, name in names.items()]

    def spelled(columns: list[tuple[str, str]]) -> list[str]:
        extra = [rng.choice(family.optional)] if rng.random() < 0.25 else []
        return [f"{names[table]}.{column}" for table, column in [*columns, *extra]]

    selected = spelled(family.selected)
    filters = [f"{column} = {rng.randrange(10**6)}" for column in spelled(family.filtered)]
    first, *others = names.values()
    links = [f"{first}.id = {other}.{family.tables[0]}_id" for other in others]
    if rng.random() < 0.5:
        source, filters = ", ".join(sources), links + filters
    else:
        joins = (f" JOIN {name} ON {link}" for name, link in zip(sources[1:], links, strict=True))
        source = sources[0] + "".join(joins)
    columns, where = ", ".join(selected), " AND ".join(filters)
    changes = ", ".join(f"{column.partition('.')[2]} = 'v{rng.random()}'" for column in selected)
    sql = {
        "select": f"SELECT {columns} FROM {source} WHERE {where}" + rng.choice(["", " LIMIT 20"]),
        "count": f"SELECT {columns}, COUNT(*) FROM {source} WHERE {where} GROUP BY {columns}",
        "update": f"UPDATE {source} SET {changes} WHERE {where}",
        "delete": f"DELETE FROM {source} WHERE {where}",
    }[family.verb]
    sql = sql.lower() if rng.random() < 0.3 else sql
    return sql[: -rng.randint(5, 15)] if rng.random() < 0.02 else sql
