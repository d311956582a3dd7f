"""How a SELECT is put together: its own nodes, its sources and what joins them."""

from collections.abc import Iterator

from sqlglot import exp


def within_select(root: exp.Expr, *skipped: type[exp.Expr]) -> Iterator[exp.Expr]:
    """The nodes under `root`, as written, but not those inside a nested query or a skipped kind."""
    top = None if isinstance(root, skipped) else root
    closed: tuple[type[exp.Expr], ...] = (exp.Select, exp.SetOperation, exp.With, *skipped)
    return root.dfs(prune=lambda node: isinstance(node, closed) and node is not top)


def aggregates(select: exp.Select) -> bool:
    nodes = (node for item in select.selects for node in within_select(item, exp.Window))
    return any(isinstance(node, exp.AggFunc) for node in nodes)


def common_table(table: exp.Table) -> exp.Expr | None:
    """The query that an enclosing WITH gives this name to."""
    node = table.parent
    while node:
        clause = node.args.get("with_")
        for definition in clause.expressions if clause else ():
            if definition.alias == table.name:
                return definition.this
        node = node.parent
    return None


def unjoined_tables(select: exp.Select) -> tuple[str, str] | None:
    """Two sources with no chain of conditions between them. Any doubt counts as a join."""
    start, joins = select.args.get("from_"), select.args.get("joins", [])
    if not start:
        return None
    sources = [start.this, *(join.this for join in joins)]
    if any(source.unnest().args.get("joins") for source in sources if _is_bracketed(source)):
        return None
    part = {at: {at} for at in range(len(sources))}
    for linked in _links(select, sources, joins):
        merged = set().union(*(part[at] for at in linked))
        part.update(dict.fromkeys(merged, merged))
    many = [at for at, source in enumerate(sources) if _multiplies_rows(source)]
    for other in many[1:]:
        if other not in part[many[0]]:
            return _name(sources[many[0]]), _name(sources[other])
    return None


def _links(
    select: exp.Select, sources: list[exp.Expr], joins: list[exp.Join]
) -> Iterator[set[int]]:
    """Sets of sources, by position, that some condition ties together."""
    position = {source.alias_or_name: at for at, source in enumerate(sources)}
    for at, join in enumerate(joins, 1):
        condition = join.args.get("on")
        if join.method or join.args.get("using") or (condition and condition.find(exp.Column)):
            yield {at - 1, at}
    where = select.args.get("where")
    for test in where.find_all(exp.Predicate) if where else ():
        tables = [column.table for column in test.find_all(exp.Column)]
        if len(tables) > 1 and "" in tables:
            yield set(range(len(sources)))
        yield {position[table] for table in tables if table in position}
        # Tables that are both pinned to an outer query's row are joined through it.
        if any(table and table not in position for table in tables):
            yield {0, *(position[table] for table in tables if table in position)}


def _is_bracketed(source: exp.Expr) -> bool:
    """Joins in brackets, rather than a query."""
    return isinstance(source, exp.Subquery) and not isinstance(source.this, exp.Select)


def _multiplies_rows(source: exp.Expr) -> bool:
    """False for a source of one row, and for one such as UNNEST that depends on its neighbours."""
    if isinstance(source, exp.Table):
        query = common_table(source)
        if query is None:
            return bool(source.name)
    elif isinstance(source, exp.Subquery):
        query = source.unnest()
    else:
        return False
    if not isinstance(query, exp.Select):
        return True
    total = not query.args.get("group") and aggregates(query)
    return not total and not query.args.get("limit") and bool(query.args.get("from_"))


def _name(source: exp.Expr) -> str:
    return source.alias_or_name or "a subquery"
