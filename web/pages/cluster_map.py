"""Fitting the services' map, and as many cluster names as there is room for, into a picture."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from statistics import median
from textwrap import shorten
from typing import NamedTuple

from discovery.clustering.clustering import MapPoint
from discovery.clustering.stored import Cluster

_WIDTH, _HEIGHT, _MARGIN = 1100, 600, 40
_MOST_DOTS = 4_000
_LETTER_WIDTH, _LINE_HEIGHT, _LONGEST_NAME = 7.4, 18, 28


class Dot(NamedTuple):
    service: str
    name: str
    x: int
    y: int


class Name(NamedTuple):
    cluster: Cluster
    text: str
    x: int
    y: int


class ClusterMap:
    width, height = _WIDTH, _HEIGHT

    def __init__(self, points: Sequence[MapPoint], clusters: Sequence[Cluster]) -> None:
        """Earlier clusters have first claim on room for their names."""
        placed = defaultdict(list)
        for point in points:
            x, y = _scaled(point.x, _WIDTH), _scaled(1 - point.y, _HEIGHT)
            placed[point.cluster].append(Dot(point.service, point.name, x, y))
        self.stride = ceil(len(points) / _MOST_DOTS) or 1
        self.dots = {cluster: dots[:: self.stride] for cluster, dots in placed.items()}
        self.radius = 6 if len(points) < 200 else 4 if len(points) < 1_500 else 3
        self.names: list[Name] = []
        for cluster in clusters:
            if dots := self.dots.get(cluster.id):
                self._place_name(cluster, dots)

    def _place_name(self, cluster: Cluster, dots: list[Dot]) -> None:
        text = shorten(cluster.label, _LONGEST_NAME, placeholder="").rstrip(",")
        half = len(text) * _LETTER_WIDTH / 2
        x = round(min(max(median(dot.x for dot in dots), half + 8), _WIDTH - half - 8))
        # Above nearly all of its dots, which then stay free to be clicked.
        top = sorted(dot.y for dot in dots)[len(dots) // 12] - self.radius - 6
        for y in (top, top + _LINE_HEIGHT, top + 2 * _LINE_HEIGHT):
            if all(
                abs(y - other.y) >= _LINE_HEIGHT
                or abs(x - other.x) > half + len(other.text) * _LETTER_WIDTH / 2
                for other in self.names
            ):
                self.names.append(Name(cluster, text, x, y))
                return


def _scaled(share: float, length: int) -> int:
    return round(_MARGIN + share * (length - 2 * _MARGIN))
