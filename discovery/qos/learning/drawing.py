"""A decision tree as an SVG picture. It grows to the right, so that many leaves stay legible."""

from collections.abc import Collection, Iterator
from html import escape

from discovery.qos.learning.rules import Rules

_BOX_WIDTH, _BOX_HEIGHT = 196, 24
_COLUMN, _ROW, _MARGIN = 246, 32, 16
_STYLE = """
text { font: 12px system-ui, sans-serif; fill: #1c2430; text-anchor: middle }
text.answer { font-size: 10px; fill: #55606e }
rect { fill: #fff; stroke: #8793a3 } path { fill: none; stroke: #8793a3 }
.platinum { fill: #d5e6f7 } .gold { fill: #f8e28c } .silver { fill: #e3e5e8 }
.bronze { fill: #ecc3a0 } .taken { stroke: #0b5fcc; stroke-width: 2.5 } .page { stroke: none }
"""


def tree_svg(rules: Rules, taken: Collection[int] = ()) -> str:
    """`taken` are the nodes of one service's path, which is drawn heavier."""
    places = _places(rules)
    width = max(x for x, _ in places.values()) + _BOX_WIDTH + _MARGIN
    height = max(y for _, y in places.values()) + _BOX_HEIGHT / 2 + _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" role="img">',
            f"<title>QoS decision tree</title><style>{_STYLE}</style>",
            '<rect class="page" width="100%" height="100%"/>',
            *(shape for node in places for shape in _shapes(rules, node, places, taken)),
            "</svg>\n",
        ]
    )


def _places(rules: Rules) -> dict[int, tuple[float, float]]:
    """The middle of each box's left edge. Leaves take a row each; a fork lies between its two."""
    nodes = list(rules.walk())
    leaves = (node for node, _ in nodes if rules.is_leaf(node))
    ys = {node: _MARGIN + _BOX_HEIGHT / 2 + _ROW * at for at, node in enumerate(leaves)}
    for node, _ in reversed(nodes):
        if node not in ys:
            ys[node] = sum(ys[child] for child in rules.children(node)) / 2
    return {node: (_MARGIN + _COLUMN * depth, ys[node]) for node, depth in nodes}


def _shapes(
    rules: Rules, node: int, places: dict[int, tuple[float, float]], taken: Collection[int]
) -> Iterator[str]:
    x, y = places[node]
    if rules.is_leaf(node):
        fill, label = rules.outcome(node), f"{rules.outcome(node)} ({rules.support(node)})"
    else:
        fill, label = "", rules.condition(node).replace("<=", "\N{LESS-THAN OR EQUAL TO}")
        for child, answer, lift in zip(rules.children(node), ("yes", "no"), (-4, 11), strict=True):
            (end, level), start = places[child], x + _BOX_WIDTH
            line = f"M{start:g} {y:g}h14V{level:g}H{end:g}"
            yield f'<path class="{"taken" * (child in taken)}" d="{line}"/>'
            yield f'<text class="answer" x="{end - 18:g}" y="{level + lift:g}">{answer}</text>'
    yield (
        f'<rect class="{fill}{" taken" * (node in taken)}" x="{x:g}" y="{y - _BOX_HEIGHT / 2:g}" '
        f'width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" rx="5"/>'
        f'<text x="{x + _BOX_WIDTH / 2:g}" y="{y + 4:g}">{escape(label)}</text>'
    )
